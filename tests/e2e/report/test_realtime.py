# SPDX-License-Identifier: MIT
"""record --realtime and --faults, and where the time of a slow cycle went."""

import re
import subprocess

import pytest

from support.analysis import functions
from support.product import PROVIDER
from support.realtime import LOOP, ONE_OF_EACH, build_cycles, violations_by_function

MILLISECOND = 10**6
PAGES = 256
TURNS = ["clean", *ONE_OF_EACH, "touches_more", "reads_disk", "sleeps_unseen", "misses_deadline"]


@pytest.fixture(scope="module")
def cycles(build):
    return build_cycles(build)


@pytest.fixture(scope="module")
def trace(shared_tool, cycles):
    return shared_tool.record(cycles, *TURNS, options=("--realtime",))


def only(way):
    return (*LOOP, f"--field=turn={TURNS.index(way)}")


def gate(tool, trace, *options, status, by="violations"):
    return tool.run("report", trace, "--by", by, "--fail-above=0", *options, status=status)


def test_each_kind_is_found_with_its_call_and_its_stack(tool, trace):
    report = tool.report(trace, "--by=violations", *LOOP, f"--field=turn<{len(ONE_OF_EACH) + 1}")
    found = violations_by_function(report)
    # The first call of a function of libc's may fault its code in.
    for way in set(ONE_OF_EACH) - {"touches"}:
        found[way] = {key: n for key, n in found[way].items() if "fault" not in key[0]}
    assert (found, report["sure"]) == (ONE_OF_EACH, True)
    assert all("run_cycle" in functions(row["frames"]) for row in report["stacks"])


def test_a_clean_cycle_passes_and_any_other_fails(tool, trace):
    assert gate(tool, trace, *only("clean"), status=0).stderr == ""
    for way in ("locks", "calls_directly", "touches", "sleeps_unseen"):
        assert "above the limit" in gate(tool, trace, *only(way), status=1).stderr


def test_kinds_are_grouped_and_spelled(tool, trace):
    groups = tool.report(trace, "--by=violations", "--group-by=event", *LOOP)["groups"]
    kinds = {"allocation", "free", "lock", "wait", "system call", "minor fault", "major fault"}
    assert {group["name"] for group in groups} == kinds
    text = tool.run("report", trace, *only("locks")).stdout
    assert "Violations   1: 1 lock\n" in text and "), lock, pthread_mutex_lock\n" in text


def test_faults_are_counted_exactly_and_told_apart(tool, trace):
    """There are more of them than one perf event may signal."""
    rows = tool.report(trace, "--by=faults", *LOOP)["stacks"]
    found = {(row["frames"][0]["function"], row["kind"]): row["value"] for row in rows}
    assert found["touches_more", "minor fault"] == 8 * PAGES
    assert found["reads_disk", "major fault"] == 8
    assert {row["end"] for row in rows} == {"complete"}


def test_what_only_the_counters_saw_is_never_passed(tool, trace):
    (row,) = tool.report(trace, "--by=violations", *only("sleeps_unseen"))["stacks"]
    assert (row["kind"], functions(row["frames"])) == ("wait", ["[unattributed]"])
    focused = (*only("sleeps_unseen"), "--focus=sleeps_unseen")
    assert "may belong to this selection" in gate(tool, trace, *focused, status=2).stderr
    gate(tool, trace, *focused, "--ignore=[unattributed]", status=0)


def test_edges_without_counters_are_not_sure(tool, build, cycles):
    """Without perf events, nothing says on which side of malloc the cycle's faults fell."""
    command = (build("time/without_perf.c"), cycles, "touches_with_block")
    trace = tool.record(*command, options=("--realtime",))
    edges = ("--between", "malloc", "free", "--focus=touches_with_block")
    assert "page faults" in gate(tool, trace, *edges, by="faults", status=2).stderr


@pytest.mark.parametrize(
    "line, status",
    [
        ("violation:^locks$", 0),
        ("violation:pthread_mutex_*", 0),
        ("call-stack-contains:run_cycle", 0),
        ("function-name-matches:pthread_mutex_lock", 0),
        ("function-name-matches:mutex", 1),
        ("leak:locks", 1),
    ],
)
def test_suppressions_accept_known_violations(tool, trace, workdir, line, status):
    (workdir / "known").write_text(f"{line}\n")
    for each in ((), ("--each",)):
        gate(tool, trace, *only("locks"), "--suppressions=known", *each, status=status)


def test_the_table_has_each_kind_of_cycle(tool, trace):
    each = tool.report(trace, "--by=violations", "--each", "--group-by=field:turn", *LOOP)["each"]
    most = {TURNS[int(row["name"])]: row["value"]["max"] for row in each["groups"]}
    assert (most["clean"], most["locks"], most["touches"]) == (0, 1, PAGES)


def assert_three_parts(worst):
    split = worst["split"]
    parts = [split[f"{part}_ns"] for part in ("running", "asleep", "preempted", "undetermined")]
    assert sum(parts) == worst["duration_ns"] and parts[3] < MILLISECOND
    # Each is 30 ms on an idle machine. On a busy one, only the running time cannot grow.
    assert 29 * MILLISECOND < parts[0] < 40 * MILLISECOND and min(parts[1:3]) > 10 * MILLISECOND


def test_a_slow_cycle_is_split_and_names_the_locks_holder(tool, trace):
    (worst,) = tool.report(trace, "--by=violations", "--each", *only("misses_deadline"))["each"][
        "worst"
    ]
    assert_three_parts(worst)
    (wait,) = [row for row in worst["split"]["stacks"] if row["call"] == "pthread_mutex_lock"]
    assert wait["held_by"][0]["frames"][0]["function"] == "hold_lock"
    text = tool.run("report", trace, "--by=duration", *only("misses_deadline")).stdout
    assert re.search(r"ms running, .* ms asleep, .* ms preempted\n(.*\n)* +hold_lock at", text)


def test_the_context_gives_a_session_by_hand_the_same_split(tool, daemon, cycles, workdir):
    session = daemon.start("id", "counters", events="app:*,lttng_ust_callstack:*")
    daemon.run([cycles, "clean", "misses_deadline"], preload=(PROVIDER,), cwd=workdir)
    by_hand = session.finish()
    report = tool.report(by_hand, "--by=duration", *LOOP)
    assert_three_parts(report["each"]["worst"][0])
    assert report["sure"]
    shown = subprocess.run(["babeltrace2", by_hand], capture_output=True, text=True).stdout
    assert re.search(r'counters = { "[0-9a-f]{12} [0-9a-f]{12}( [0-9a-f]{8}){4}" }', shown)
    assert "Record with --faults" in gate(tool, by_hand, by="faults", status=2).stderr


def test_without_perf_events_each_stretch_has_its_count(tool, build, cycles):
    command = (build("time/without_perf.c"), cycles, "clean", "touches", "clean")
    trace = tool.record(*command, options=("--faults", "-e", "app:*"))
    each = tool.report(trace, "--by=faults", "--each", *LOOP)["each"]
    assert [worst["value"] for worst in each["worst"]] == [PAGES, 0, 0]
    gate(tool, trace, *LOOP, by="faults", status=1)
    gate(tool, trace, *LOOP, "--field=turn=0", by="faults", status=0)


@pytest.mark.parametrize("has_perf", [True, False], ids=["perf", "no-perf"])
def test_the_tracer_causes_no_fault_on_a_locked_loop(tool, build, cycles, has_perf):
    """Without perf events, any fault of the tracer's in a hook would be counted as the loop's."""
    command = (cycles, "locked", "clean", "locks", "opens", "allocates", "floods")
    through = () if has_perf else (build("time/without_perf.c"),)
    trace = tool.record(*through, *command, options=("--realtime",))
    gate(tool, trace, *LOOP, by="faults", status=0)


@pytest.mark.parametrize(
    "policy, is_whole", [((), True), (("fifo",), False)], ids=["usual", "fifo"]
)
def test_only_a_real_time_thread_drops_what_has_no_room(tool, cycles, policy, is_whole):
    command = ("taskset", "1", cycles, *policy, "floods")
    trace = tool.record(*command, options=("--realtime", "--buffer-size=256K"), status=None)
    report = tool.report(trace, "--by=violations", "--focus=floods", "--group-by=event")
    recorded = {group["name"]: group["value"] for group in report["groups"]}["lock"]
    assert (recorded == 200000, report["trace"]["lost_events"] == 0) == (is_whole, is_whole)
    assert recorded + report["trace"]["lost_events"] >= 200000
    assert is_whole or "wait" not in {group["name"] for group in report["groups"]}


@pytest.mark.parametrize(
    "options, advice",
    [
        ("--realtime --no-compact", "--realtime needs packed events"),
        ("--faults --under=main", "--faults needs packed events"),
        ("--realtime --sample=1M", "every allocation"),
    ],
)
def test_what_cannot_go_together_is_refused(tool, cycles, options, advice):
    assert advice in tool.run("record", *options.split(), cycles, status=125).stderr
