# SPDX-License-Identifier: MIT
"""record --waits, and the measure wait."""

import json

import re

import pytest

from support.analysis import functions, own_function

MILLISECOND = 10**6
GATE = ("--by=wait", "--fail-above=0")


@pytest.fixture(scope="module")
def blocked_trace(shared_tool, spending):
    return shared_tool.record(spending, "waits", options=["--waits"])


def by_place(report):
    return {own_function(row["frames"]): row for row in report["stacks"]}


def test_each_kind_of_wait_has_its_call_its_stack_and_its_time(tool, blocked_trace):
    rows = by_place(tool.report(blocked_trace))
    calls = {
        "for_mutex": "pthread_mutex_lock",
        "for_rwlock": "pthread_rwlock_rdlock",
        "for_condition": "pthread_cond_wait",
        "for_semaphore": "sem_wait",
        "for_futex": "futex",
        "for_pipe": "read",
        "for_poll": "poll",
        "for_sleep": "usleep",
    }
    assert {place: rows[place]["call"] for place in calls} == calls
    assert all(rows[place]["value"] >= 20 * MILLISECOND for place in calls)
    timeline = json.loads(tool.run("report", blocked_trace, "--format=perfetto").stdout)
    slices = {event["name"] for event in timeline["traceEvents"] if event.get("cat") == "wait"}
    assert slices >= set(calls.values())


def test_a_wait_for_a_lock_names_its_holder(tool, blocked_trace):
    rows = by_place(tool.report(blocked_trace))
    for lock in ("mutex", "rwlock", "futex"):
        (holder,) = rows[f"for_{lock}"]["held_by"]
        assert functions(holder["frames"]) == [f"holds_{lock}", "block_in_each_way", "main"]
    assert not rows["for_sleep"]["held_by"]
    text = tool.run("report", blocked_trace, "--by=wait", "--focus=for_mutex").stdout
    assert "released by\n      holds_mutex" in text


def test_the_page_has_the_same_total(open_page, tool, blocked_trace):
    assert open_page(blocked_trace).totals()["wait"] == tool.report(blocked_trace)["value"]


@pytest.mark.parametrize("options", [(), ("--reachability",)])
def test_calls_that_do_not_block_write_nothing_and_pass_the_gate(tool, spending, options):
    trace = tool.record(spending, "never", options=["--waits", "--min-wait=1us", *options])
    waits = tool.view(trace, "--event=wait,release", "--focus=never_block")
    assert len(waits) <= int((tool.directory / "sleeps").read_text()) < 100
    tool.run("report", trace, *GATE, "--focus=never_block", status=1 if waits else 0)


def test_shorter_waits_than_asked_for_are_left_out(tool, spending):
    trace = tool.record(spending, "waits", options=["--waits", "--min-wait=1m"])
    assert "0 waits of" in tool.run("report", trace, *GATE).stdout


def test_the_gate_is_for_the_loop_alone(tool, build, loop_trace):
    program = build("report/loop.c", libs=("-llttng-ust", "-ldl"))
    trace = tool.record(program, options=["--waits", "--min-wait=1ns", "-e", "app:*"])
    loop = ("--between", "loop_start", "loop_end")
    tool.run("report", trace, *loop, *GATE, status=1)
    tool.run("report", trace, "--between", "loop_end", "loop_end", "--focus=between_turns", *GATE)
    assert tool.report(trace, *loop, "--each", "--by=wait")["each"]["count"] == 3
    assert "--waits" in tool.run("report", loop_trace, *loop, *GATE, status=2).stderr


def wait(writer, stack, call, duration, **where):
    name = "lttng_ust_callstack_time:wait"
    writer.event(name, stack, call=call, object=1, duration=duration, **where)


def test_a_stretch_that_never_ends_does_not_pass(tool, writer):
    wait(writer, "outside", "read", 5, time=10)
    for time, name in enumerate(["start", "stop", "start"]):
        writer.event(f"app:{name}", "main", time=20 + time)
    result = tool.run("report", writer.save(), "--between", "start", "stop", *GATE, status=2)
    assert "never ended" in result.stderr


def test_idle_pools_are_set_apart(tool, writer):
    writer.event("app:first", time=0)
    for tid in (101, 102, 103):
        wait(writer, "worker", "pthread_cond_wait", 900, time=1000, tid=tid)
    for tid in (104, 105):
        wait(writer, "contended", "pthread_mutex_lock", 800, time=1000, tid=tid)
        wait(writer, "brief", "pthread_cond_wait", 100, time=1000, tid=tid)
    wait(writer, "alone", "pthread_cond_wait", 700, time=1000)
    trace = writer.save()
    assert tool.folded(trace, "wait") == {"contended": 1600, "alone": 700, "brief": 200}
    assert tool.report(trace)["totals"]["idle"] == 2700
    assert tool.folded(trace, "wait", "--all")["worker"] == 2700
    assert tool.folded(trace, "wait", "--tid=101") == {"worker": 900}
    tool.run("report", trace, "--by=wait", "--fail-above=3000", status=2)


def test_a_contended_lock_comes_before_threads_that_only_idle(tool, writer):
    writer.event("app:begin", time=0)
    wait(writer, "flush worker", "write", 3000, tid=101, time=5000)
    wait(writer, "update worker", "pthread_mutex_lock", 2000, tid=101, time=9000)
    wait(writer, "logger", "pthread_cond_wait", 99000, tid=102, time=99500)
    wait(writer, "main", "pthread_join", 99900, time=100000)
    trace = writer.save()
    rows = tool.report(trace, "--by=wait")["stacks"]
    calls = ["write", "pthread_mutex_lock", "pthread_join", "pthread_cond_wait"]
    assert [(row["call"], "idle" in row) for row in rows] == list(zip(calls, [0, 0, 1, 1]))
    assert (
        re.findall(r"wait(?:, idle)?, (\w+)", tool.run("report", trace, "--by=wait").stdout)
        == calls
    )
