# SPDX-License-Identifier: MIT
"""The measures lock-wait and time."""

import re

MILLISECOND = 10**6


def by_function(report):
    return {entry["function"]: entry for entry in report["functions"]}


def test_time_is_split_into_self_and_total(tool, waits_trace):
    report = tool.report(waits_trace, "--by=time")
    named = by_function(report)
    assert named["inner"]["self"] >= 40 * MILLISECOND and named["outer"]["self"] >= 10 * MILLISECOND
    assert named["outer"]["total"] == named["outer"]["self"] + named["inner"]["total"]
    assert named["recurse"]["total"] == named["recurse"]["self"]
    assert [named[name]["count"] for name in ("inner", "outer", "recurse")] == [2, 1, 5]
    assert named["main"]["total"] + named["contender"]["total"] == report["value"]
    stacks = tool.folded(waits_trace, "time")
    assert {"main;outer;inner", "main;catches_jump;jumps_out", "contender"} <= set(stacks)
    text = tool.run("report", waits_trace, "--by=time").stdout
    assert re.search(r"Self +Total +Calls +Function\n", text) and re.search(r" 2  inner\n", text)


def test_the_wait_for_a_lock_goes_to_the_stack_that_waited(tool, waits_trace):
    waits = tool.folded(waits_trace, "lock-wait")
    assert set(waits) == {"contender"}
    events = [e for e in tool.view(waits_trace, "-e", "*lock_*") if e["tid"] != e["pid"]]
    assert events[1]["time_ns"] - events[0]["time_ns"] >= waits["contender"] >= 50 * MILLISECOND


def test_a_lock_that_is_never_acquired_is_waited_for_until_the_end(tool, writer):
    writer.event("lttng_ust_pthread:pthread_mutex_lock_req", "winner", time=0, mutex=1)
    writer.event("lttng_ust_pthread:pthread_mutex_lock_acq", time=5, mutex=1)
    writer.event("lttng_ust_pthread:pthread_mutex_lock_req", "stuck", time=10, tid=101, mutex=1)
    writer.event("app:last", time=500)
    assert tool.folded(writer.save(), "lock-wait") == {"stuck": 490}


def test_only_the_time_for_which_another_thread_held_the_lock_counts(tool, writer):
    def event(name, time, tid, stack=None, **fields):
        name = f"lttng_ust_pthread:pthread_mutex_{name}"
        writer.event(name, *[stack] if stack else [], time=time, tid=tid, mutex=1, **fields)

    event("lock_req", 0, 100, "alone")
    event("lock_acq", 50, 100)
    event("lock_req", 60, 100, "recursive")
    event("lock_acq", 70, 100)
    event("lock_req", 100, 101, "waiter")
    event("unlock", 110, 100)
    event("unlock", 130, 100)
    event("lock_acq", 200, 101)
    event("unlock", 210, 101)
    event("trylock", 300, 100, status=0)
    event("trylock", 305, 101, status=16)
    event("lock_req", 310, 101, "after_try")
    event("lock_acq", 317, 101)
    event("unlock", 330, 100)
    assert tool.folded(writer.save(), "lock-wait") == {"waiter": 30, "after_try": 7}


def test_the_tracers_cost_is_taken_out_of_a_functions_time(tool, writer):
    entry, leave = "lttng_ust_cyg_profile_fast:func_entry", "lttng_ust_cyg_profile_fast:func_exit"
    for call in range(1000):
        writer.event(entry, time=600 * call, addr=0xA)
        writer.event(leave, time=600 * call + 300)
    writer.event(entry, time=600000, addr=0xB)
    writer.event(leave, time=650300)
    trace = writer.save()
    times = tool.folded(trace, "time")
    assert times["0xb"] == 50000 and times["0xa"] < 10000
    assert "without the tracer's 300 ns" in tool.run("report", trace).stdout


def test_time_is_clipped_to_what_is_selected(tool, writer):
    entry, leave = "lttng_ust_cyg_profile_fast:func_entry", "lttng_ust_cyg_profile_fast:func_exit"
    writer.event(leave, time=0)
    writer.event(entry, time=100, addr=0xA)
    writer.event("app:start", time=150)
    writer.event(entry, time=200, addr=0xB)
    writer.event("app:stop", time=230)
    writer.event(leave, time=300)
    writer.event(leave, time=1000)
    trace = writer.save()
    assert tool.folded(trace, "time") == {"0xa": 800, "0xa;0xb": 100}
    assert tool.folded(trace, "time", "--between", "start", "stop") == {"0xa": 50, "0xa;0xb": 30}
    window = ("--begin=250ns", "--end=400ns")
    assert tool.folded(trace, "time", *window) == {"0xa": 100, "0xa;0xb": 50}
    assert tool.folded(trace, "time", "--ignore=0xb") == {"0xa": 800}
