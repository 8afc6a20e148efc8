# SPDX-License-Identifier: MIT
"""When our side dies, stops or fills up, the program goes on, and record says so and ends."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from support.daemon import wait_until
from support.recording import (
    BOTH_WAYS,
    Tool,
    await_ready,
    finish,
    relay_process,
    with_small_directory,
)

KILL, STOP = signal.SIGKILL, signal.SIGSTOP
# Each would take hours if every event waited for room.
PACKED = ("--buffer-size=256K", "scatter=600000")
ORDINARY = ("--no-compact", "--buffer-size=64K", "scatter=50000")
QUIET = ("leak=3002",)
TRACEPOINTS = ("-etest:*", "--buffer-size=64K", "marks=50000")


def victims(tool, name, record):
    return [pid for pid, each in tool.processes().items() if each == name and pid != record.pid]


def fail_under_program(tool, work, victim, number, options, cause):
    with ExitStack() as stack:
        if victim == "relay":
            url, relay = stack.enter_context(relay_process(tool.directory))
        where = ("--url", url) if victim == "relay" else ("-o", tool.trace)
        steps = ("leak=3001", "ready", "wait", options[-1], "ready")
        record = stack.enter_context(tool.start("record", *where, *options[:-1], work, *steps))
        await_ready(record)
        for pid in [relay.pid] if victim == "relay" else victims(tool, victim, record):
            with suppress(ProcessLookupError):
                os.kill(pid, number)
        result = finish(record, 125, input="\n")
    assert "ready" in result.stdout and cause in result.stderr and "none lost" not in result.stderr
    assert not tool.processes()
    trace = tool.directory / "relay" if victim == "relay" else tool.trace
    tool.run("report", trace, "--by=events", "--fail-above=1000000000", status=2)


CASES = [
    ("lttng-consumerd", KILL, PACKED, "daemon failed"),
    ("lttng-consumerd", KILL, TRACEPOINTS, "daemon failed"),
    ("lttng-callstack", KILL, PACKED, "the packer (lttng-callstack-packer) died"),
    ("lttng-pools", KILL, PACKED, "(lttng-pools) died"),
    ("lttng-supervise", KILL, PACKED, "daemon failed"),
    ("lttng-callstack", STOP, PACKED, "stopped taking events"),
    ("lttng-sessiond", STOP, PACKED, "lttng-sessiond had been stopped"),
    ("lttng-consumerd", STOP, PACKED, "lttng-consumerd had been stopped"),
    ("lttng-consumerd", STOP, ORDINARY, "before the trace was complete"),
    *(
        ("relay", number, options, "the relay at")
        for number in (KILL, STOP)
        for options in (PACKED, ORDINARY, TRACEPOINTS, QUIET)
    ),
]


def test_the_program_and_record_end(tool, work):
    """They mostly wait, so they run side by side."""

    def run(number):
        own = Tool(tool.path, tool.directory / str(number))
        own.directory.mkdir()
        try:
            fail_under_program(own, work, *CASES[number])
        except AssertionError as error:
            raise AssertionError(CASES[number]) from error
        finally:
            own.end_processes()

    with ThreadPoolExecutor(len(CASES)) as threads:
        list(threads.map(run, range(len(CASES))))


@pytest.mark.parametrize("helper", ["lttng-pools", "lttng-supervise"])
def test_a_helper_that_holds_no_events_is_woken(tool, bare_work, helper):
    script = f"echo ready $$; read line; {bare_work} leak=3001"
    with tool.start("record", "-o", tool.trace, "sh", "-c", script) as record:
        await_ready(record)
        os.kill(*victims(tool, helper, record), STOP)
        assert "none lost" in finish(record, input="\n").stderr


@BOTH_WAYS
def test_a_relays_trace_is_sure_only_if_the_end_has_arrived(tool, work, packing):
    gate = ("report", tool.directory / "relay", "--by=allocations", "--fail-above=1000000")
    with relay_process(tool.directory) as (url, relay):
        tool.run("record", "--url", url, *packing, work, "leak=3001")
        tool.run(*gate)
        shutil.rmtree(tool.directory / "relay")
        script = f"{work} leak=3001; sleep 0.7; echo ready $$; read line"
        with tool.start("record", "--url", url, *packing, "sh", "-c", script) as record:
            await_ready(record)
            relay.kill()
            finish(record, 125, input="\n")
    tool.run(*gate, status=2)


def test_a_disk_without_inodes(tool, work):
    (tool.directory / "disk").mkdir()
    through = with_small_directory("disk", "64M,nr_inodes=100", then="cp -r disk/trace .")
    script = f"for i in $(seq 12); do {work} mark; done; echo ran"
    result = tool.run("record", "-o", "disk/trace", "sh", "-c", script, through=through, status=125)
    assert "ran" in result.stdout and "inodes" in result.stderr and "none lost" not in result.stderr
    tool.run("report", tool.trace, "--by=events", "--fail-above=1000000000", status=2)


def has_signal_pending(pid):
    return "ShdPnd:\t0000000000000000" not in Path(f"/proc/{pid}/status").read_text()


@pytest.mark.parametrize("send", [os.killpg, os.kill])
@pytest.mark.parametrize("stopped", [None, "lttng-sessiond"])
def test_a_second_ctrl_c_ends_record(tool, send, stopped):
    script = "trap 'echo caught' INT; echo ready $$; until read line; do :; done"
    with tool.start("record", "-o", tool.trace, "sh", "-c", script) as record:
        await_ready(record)
        for pid in victims(tool, stopped, record):
            os.kill(pid, STOP)
        send(record.pid, signal.SIGINT)
        assert record.stdout.readline() == "caught\n"
        # The kernel merges a signal with one that is still pending.
        (canary,) = victims(tool, "lttng-canary", record)
        wait_until(lambda: not any(map(has_signal_pending, (record.pid, canary))), "both took it")
        send(record.pid, signal.SIGINT)
        assert record.wait(60) == 128 + signal.SIGINT
        assert "none lost" not in finish(record, None, input="\n").stderr
    tool.run("report", tool.trace, "--by=leaks", "--fail-above=1G", status=2)


@pytest.mark.parametrize("part", ["", "ust"])
def test_a_trace_that_is_removed_meanwhile_is_not_called_whole(tool, part):
    script = 'until [ -d "$0"/ust/pid/* ]; do sleep 0.01; done; sleep 0.2; rm -r "$0/$1"'
    said = tool.record("sh", "-c", script, tool.trace, part, status=125).result.stderr
    assert "were removed" in said and "none lost" not in said
