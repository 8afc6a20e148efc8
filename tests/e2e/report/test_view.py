# SPDX-License-Identifier: MIT
"""view, the selectors that both commands share, and behaviour on pipes and terminals."""

import os
import pty
import re
import signal
import subprocess

import pytest

from support.analysis import functions
from support.ctf import BEGINNING
from support.trace import read_events

BETWEEN = ("--between", "loop_start", "loop_end")


def test_view_puts_each_stack_between_the_tracepoints(tool, loop_trace):
    text = tool.run("view", loop_trace, *BETWEEN, "--depth=2").stdout
    turn = (
        r"\d+\.\d{9} loop\[\d+\] app:loop_start \{ turn = \d \}\n(    .*\n)+"
        r"\d+\.\d{9} loop\[\d+\] lttng_ust_libc:malloc \{ size = 100, ptr = (0x\w+) \}\n"
        r"    in_loop at /.*/loop\.c:\d+\n    main at /.*/loop\.c:\d+\n    \[cut\]\n"
        r"\d+\.\d{9} loop\[\d+\] lttng_ust_libc:free \{ ptr = \2 \}\n"
        r"\d+\.\d{9} loop\[\d+\] app:loop_end \{ \}\n(    .*\n)+"
    )
    assert re.fullmatch(f"(?:{turn}){{3}}", text), text


def test_view_has_the_events_of_babeltrace2_in_time_order(tool, build):
    trace = tool.record(build("report/family.c"), options=["--no-compact"])
    ours = tool.view(trace, "--all")
    assert [event["time_ns"] for event in ours] == sorted(event["time_ns"] for event in ours)
    assert sorted((e["pid"], e["tid"], e["event"]) for e in ours) == sorted(
        (e["vpid"], e["vtid"], e.name) for e in read_events(trace)
    )


def test_fields_of_every_type_are_shown(tool, loop_trace):
    (event,) = tool.view(loop_trace, "--event=app:values")
    assert event["fields"] == {
        "negative": -5,
        "hex": "0xffffffff",
        "real": 0.1,
        "endless": "inf",
        "text": 'a "b"\n\x1b[31m\\xff',
        "color": "red",
        "list": [1, -2],
    }
    assert "main" in functions(event["frames"]) and event["end"] == "complete"
    assert (
        r'{ negative = -5, hex = 0xffffffff, real = 0.1, endless = inf, text = "a \x22b\x22\x0a'
        r'\x1b[31m\xff", color = "red", list = [1, -2] }'
    ) in tool.run("view", loop_trace, "--event=values").stdout


def test_between_takes_one_threads_intervals(tool, loop_trace):
    assert tool.folded(loop_trace, "bytes", *BETWEEN) == {"main;in_loop": 300}
    outside = tool.folded(loop_trace, "bytes", "--between", "app:loop_end", "app:loop_start")
    assert outside == {"main;between_turns": 60}


def test_selectors_pick_events_threads_and_functions(tool, loop_trace):
    counts = tool.report(loop_trace, "--by=events", "-e", "app:loop_*")["stacks"]
    assert {row["event"]: row["value"] for row in counts} == {
        "app:loop_start": 3,
        "app:loop_end": 3,
    }
    assert len(tool.view(loop_trace, "-e", "loop_end,values", "-e", "loop_start")) == 7
    (other,) = {event["tid"] for event in tool.view(loop_trace, "--focus=bystander")}
    assert tool.folded(loop_trace, "bytes", "--tid", f"1,{other}") == {"bystander": 9}
    options = ("--focus=*_turns", "--focus=in_loop")
    assert set(tool.folded(loop_trace, "bytes", *options)) == {"main;in_loop", "main;between_turns"}
    options = ("--focus=main", "--ignore=in_*", "--ignore=pthread_create")
    assert tool.folded(loop_trace, "bytes", *options) == {"main;between_turns": 60}
    assert tool.folded(loop_trace, "bytes", "--focus=loop") == {}


@pytest.mark.parametrize(
    "begin, end",
    [
        ("1", "2.0"),
        ("500ms", "2000000us"),
        (BEGINNING // 10**9 + 1, f"{BEGINNING // 10**9 + 2}.5"),
        ("00:13:21", "00:13:22.5"),
        ("2023-11-15 00:13:20.001", "2023-11-15T00:13:22"),
    ],
)
def test_times_select_a_window(tool, writer, begin, end):
    for second in range(4):
        writer.event("app:tick", time=second * 10**9, second=second)
    events = tool.view(writer.save(), "--begin", begin, "--end", end, env={"TZ": "EET-2"})
    assert [event["fields"]["second"] for event in events] == [1, 2]


def test_a_block_freed_after_the_window_is_no_leak(tool, writer):
    writer.malloc(1, 0x10, "freed_later", time=0)
    writer.malloc(2, 0x20, "leaked", time=10)
    writer.free(0x10, time=1000)
    assert tool.folded(writer.save(), "leaks", "--end=100ns") == {"leaked": 2}


def test_with_no_path_the_last_recording_is_read(tool, build):
    assert "no last recording" in tool.run("report", status=2).stderr
    trace = tool.record(build("report/versions.c"))
    assert str(trace) in tool.run("report", cwd="/").stdout
    assert "growing at" in tool.run("view", cwd="/").stdout


@pytest.mark.parametrize("sigpipe", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_closed_pipe_is_quiet_and_keeps_the_verdict(tool, heap_trace, sigpipe):
    reader, pipe = os.pipe()
    os.close(reader)
    how = {"capture_output": False, "stdout": pipe, "stderr": subprocess.PIPE}
    how["preexec_fn"] = lambda: signal.signal(signal.SIGPIPE, sigpipe)
    assert tool.run("view", heap_trace, **how).stderr == ""
    assert tool.run("report", heap_trace, "--format=html", **how).stderr == ""
    tool.run("report", heap_trace, "--by=leaks", "--fail-above=0", status=1, **how)
    os.close(pipe)


def on_terminal(tool, *arguments, env=None):
    ours, theirs = pty.openpty()
    env = {**tool.env, "TERM": "xterm", "NO_COLOR": "", **(env or {})}
    output = b""
    with subprocess.Popen([tool.path, *arguments], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        with pytest.raises(OSError):
            while True:
                output += os.read(ours, 65536)
    os.close(ours)
    return output.decode()


@pytest.mark.parametrize("command", ["view", "report"])
def test_only_a_terminal_gets_colour(tool, heap_trace, command):
    assert "\x1b[1m" in on_terminal(tool, command, heap_trace)
    assert "\x1b[1m" not in on_terminal(tool, command, heap_trace, env={"NO_COLOR": "1"})
    assert "\x1b" not in tool.run(command, heap_trace, env={"TERM": "xterm"}).stdout


def test_long_work_shows_progress_on_a_terminal_only(tool, build, heap_trace):
    hurried = {"LD_PRELOAD": str(build.library("report/fast_clock.c"))}
    assert re.search(r"\r.*: \d+%\r\x1b\[K", on_terminal(tool, "report", heap_trace, env=hurried))
    assert tool.run("report", heap_trace, env={"TERM": "xterm", **hurried}).stderr == ""


def test_a_terminal_gets_no_binary(tool, heap_trace):
    assert "-o FILE" in on_terminal(tool, "report", heap_trace, "--format=pprof")
