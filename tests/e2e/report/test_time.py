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
    assert set(waits) == {"contender", "main"}
    events = [e for e in tool.view(waits_trace, "-e", "*lock_*") if e["tid"] != e["pid"]]
    assert waits["contender"] == events[1]["time_ns"] - events[0]["time_ns"] >= 50 * MILLISECOND


def test_a_lock_that_is_never_acquired_is_waited_for_until_the_end(tool, writer):
    writer.event("lttng_ust_pthread:pthread_mutex_lock_req", "winner", time=0, mutex=1)
    writer.event("lttng_ust_pthread:pthread_mutex_lock_acq", time=5, mutex=1)
    writer.event("lttng_ust_pthread:pthread_mutex_lock_req", "stuck", time=10, tid=101, mutex=1)
    writer.event("app:last", time=500)
    assert tool.folded(writer.save(), "lock-wait") == {"winner": 5, "stuck": 490}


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
