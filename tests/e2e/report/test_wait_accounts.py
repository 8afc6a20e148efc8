# SPDX-License-Identifier: MIT
"""Waits inside libc, waits that never return, and the kernel's account of the rest."""

import json
import signal

import pytest

from support.analysis import functions
from support.recording import BOTH_WAYS

MILLISECOND = 10**6
LOOP = ("--between", "loop_start", "loop_end")


@pytest.fixture(scope="module")
def hidden(build):
    return build("time/hidden_waits.c", libs=("-llttng-ust", "-ldl"))


def record(tool, hidden, *ways, options=(), **how):
    return tool.record(hidden, *ways, options=("--waits", *options), **how)


def longest(tool, trace, function, *options):
    return tool.report(trace, "--by=wait", f"--focus={function}", *options)["stacks"][0]


def is_one_pause(nanoseconds):
    """The upper bound only tells one pause from the two that a wrong end would add."""
    return 50 * MILLISECOND < nanoseconds < 290 * MILLISECOND


def gate(tool, trace, limit, *options, status):
    return tool.run("report", trace, "--by=wait", "--fail-above", limit, *options, status=status)


@BOTH_WAYS
@pytest.mark.parametrize("fds", [(), ("--fds",)], ids=["alone", "fds"])
def test_waits_inside_libc_have_their_calls_and_stacks(tool, hidden, packing, fds):
    calls = {
        "in_fgets": "read",
        "in_fflush": "write",
        "in_system": "system",
        "in_pclose": "pclose",
        "in_fcntl": "fcntl",
        "in_open": "open",
    }
    trace = record(tool, hidden, *calls, options=(*packing, *fds))
    rows = {function: longest(tool, trace, function) for function in calls}
    assert {function: row["call"] for function, row in rows.items()} == calls
    assert all(row["value"] > 50 * MILLISECOND for row in rows.values())
    modules = {frame.get("module", "") for row in rows.values() for frame in row["frames"]}
    assert not any("callstack" in module for module in modules)


@BOTH_WAYS
@pytest.mark.parametrize(
    "way, function, call",
    [
        ("left_by_jump", "left_by_jump", "pause"),
        ("cancel", "cancelled", "sleep"),
        ("start_stuck_thread", "stuck", "pthread_mutex_lock"),
    ],
)
def test_a_wait_that_never_returns(tool, hidden, packing, way, function, call):
    trace = record(tool, hidden, way, options=packing)
    row = longest(tool, trace, function)
    assert row["call"] == call and row["count"] == 1 and is_one_pause(row["value"])
    gate(tool, trace, "10ms", f"--focus={function}", status=1)


def test_a_deadlock_lasts_until_its_process_is_killed(tool, hidden):
    trace = tool.record("sh", "-c", '"$0" deadlocked; sleep 1', hidden, options=["--waits"])
    assert is_one_pause(longest(tool, trace, "deadlocked")["value"])
    assert 150 * MILLISECOND < longest(tool, trace, "stuck")["value"] < 900 * MILLISECOND
    assert "2 had not returned" in tool.run("report", trace, "--by=wait").stdout
    timeline = json.loads(tool.run("report", trace, "--format=perfetto").stdout)
    assert [event["name"] for event in timeline["traceEvents"]].count("pthread_mutex_lock") == 2


def test_a_wait_counts_for_the_part_that_lies_in_the_selected_time(tool, hidden):
    trace = record(tool, hidden, "in_system", "deadlocked", status=128 + signal.SIGALRM)
    start = tool.view(trace, "--event=wait", "--focus=in_system")[0]["fields"]["duration"]
    window = (f"--begin={start // 2}ns", f"--end={start // 2 + 20 * MILLISECOND}ns")
    assert longest(tool, trace, "in_system", *window)["value"] == 20 * MILLISECOND


def test_a_shells_wait_for_its_child_is_seen(tool):
    trace = tool.record("sh", "-c", "sleep 0.1; :", options=["--waits"])
    calls = {row.get("call") for row in tool.report(trace, "--by=wait")["stacks"]}
    assert calls & {"wait3", "wait4", "waitpid"}


@BOTH_WAYS
def test_a_sleep_that_no_hook_sees_is_unattributed(tool, hidden, packing):
    trace = record(tool, hidden, "directly", options=packing)
    answer = tool.report(trace, "--by=wait")
    assert functions(answer["stacks"][0]["frames"]) == ["[unattributed]"]
    assert is_one_pause(answer["stacks"][0]["value"]) and not answer["sure"]
    for selection in ([], ["--focus=directly"]):
        assert "[unattributed]" in gate(tool, trace, "40ms", *selection, status=2).stderr
        gate(tool, trace, "10s", *selection, status=0)
    gate(tool, trace, "40ms", "--ignore=[unattributed]", status=0)


@BOTH_WAYS
@pytest.mark.parametrize(
    "ways, status",
    [
        ("start_loop directly end_loop busy", 2),
        ("directly start_loop busy end_loop directly", 0),
        ("start_loop left_by_jump end_loop", None),
    ],
)
def test_each_stretch_has_its_own_account(tool, hidden, packing, ways, status):
    trace = record(tool, hidden, *ways.split(), options=("-e", "app:*", *packing))
    assert gate(tool, trace, "40ms", *LOOP, status=status).returncode or status == 0
    if status == 2:
        worst = tool.report(trace, "--by=wait", *LOOP, "--each")["each"]["worst"][0]
        assert is_one_pause(worst["value"])


def test_a_call_that_returns_at_once_leaves_no_open_wait(tool, hidden):
    events = tool.view(record(tool, hidden, "briefly"), "--event=wait_begin,wait,account")
    is_beginning = [event["event"].endswith("wait_begin") for event in events]
    assert 0 < sum(is_beginning) < 10**4 and not is_beginning[-1]
    assert not any(one and other for one, other in zip(is_beginning, is_beginning[1:]))


def test_being_preempted_is_no_wait(tool, hidden):
    rivals = ("taskset", "-c", "0", "sh", "-c", '"$0" busy busy & exec "$0" busy busy', hidden)
    gate(tool, tool.record(*rivals, options=["--waits"]), "30ms", status=0)


def test_the_last_moments_of_a_killed_thread_are_unknown(tool, hidden):
    trace = tool.record(
        "timeout", "0.3", hidden, *["directly"] * 9, options=["--waits"], status=124
    )
    assert "were killed" in gate(tool, trace, "40ms", "--focus=directly", status=2).stderr


def test_a_snapshot_has_a_wait_that_began_before_it(tool, hidden):
    options = ("--waits", "--heap", "--snapshot", "--buffer-size=64K")
    churn = "import time\nend = time.time() + 1\nwhile time.time() < end: [*map(bytes, range(999))]"
    script = '"$0" start_stuck_thread await_input < <(python3 -c "$1"; kill -USR1 $PPID; sleep 1)'
    trace = tool.record("bash", "-c", script, hidden, churn, options=options)
    first = min(path for path in trace.iterdir() if path.is_dir())
    assert longest(tool, first, "stuck")["value"] > 500 * MILLISECOND
