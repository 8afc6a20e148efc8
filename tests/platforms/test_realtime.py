# SPDX-License-Identifier: MIT
"""A control loop under SCHED_FIFO, on a PREEMPT_RT kernel."""

import platform

import pytest

from support.realtime import LOOP, ONE_OF_EACH, build_cycles, violations_by_function
from support.recording import BOTH_WAYS

CYCLES, SLEEP_NANOSECONDS = 500, 2 * 10**6
# With one CPU for all, the loop keeps our helpers from running whenever it runs.
CPUS = pytest.mark.parametrize("through", [(), ("taskset", "1")], ids=["two-cpus", "one-cpu"])


@pytest.fixture(scope="module")
def loop(build):
    assert "PREEMPT_RT" in platform.version()
    return build("time/control_loop.c")


@CPUS
@BOTH_WAYS
def test_each_allocation_is_recorded(tool, reader, loop, packing, through):
    assert "none lost" in tool.record(*packing, loop, through=through).result.stderr
    assert reader.folded(tool.trace, "allocations")["main;compute"] == CYCLES


@CPUS
def test_samples_add_up_to_the_threads_clock_and_interrupt_no_sleep(tool, reader, loop, through):
    used = int(tool.record("--cpu", loop, through=through).result.stdout.split()[0])
    report = reader.report(tool.trace, "--focus=main")
    assert report["value"] == pytest.approx(used, rel=0.2)
    assert reader.report(tool.trace, "--focus=compute")["value"] > used / 2


@CPUS
def test_each_sleep_is_recorded(tool, reader, loop, through):
    said = tool.record("--waits", "--cpu", "--heap", loop, through=through).result
    sleeps = int(said.stdout.split()[1])
    report = reader.report(tool.trace, "--by=wait", "--focus=await_next_cycle")
    (row,) = report["stacks"]
    assert row["call"] == "clock_nanosleep" and row["value"] >= sleeps * SLEEP_NANOSECONDS
    assert (
        len(reader.view(tool.trace, "--event=*:wait", "--focus=await_next_cycle"))
        == sleeps
        > CYCLES / 2
    )


@CPUS
def test_a_locked_loop_gets_its_verdict(tool, reader, loop, build, through):
    """With mlockall, touching memory is no violation. A mapping from before it is no exception."""
    command = (build_cycles(build), "locked", "fifo", "clean", *ONE_OF_EACH)
    said = tool.record("--realtime", "-e", "app:*", *command, through=through).result
    assert "none lost" in said.stderr
    report = reader.report(tool.trace, "--by=violations", *LOOP)
    expected = {way: found for way, found in ONE_OF_EACH.items() if way != "touches"}
    assert (violations_by_function(report), report["sure"]) == (expected, True)


def test_faults_have_their_innermost_frame(tool, reader, loop, build):
    tool.record("--realtime", "-e", "app:*", build_cycles(build), "fifo", "clean", "touches")
    report = reader.report(tool.trace, "--by=faults", *LOOP, "--field=turn=1")
    assert violations_by_function(report) == {"touches": ONE_OF_EACH["touches"]}
