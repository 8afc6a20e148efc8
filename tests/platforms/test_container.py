# SPDX-License-Identifier: MIT
"""No perf events, Yama at 1, few capabilities or none, a small /dev/shm, and 128 possible CPUs."""

import shutil
from pathlib import Path

import pytest

from support.recording import Recording
from support.service import attached, build_service, running, tell

DOCKERS = "chown dac_override fowner fsetid kill setgid setuid setpcap sys_chroot mknod".split()
DOCKERS_ROOT = ("setpriv", "--bounding-set=" + ",+".join(["-all", *DOCKERS]))
BARE_ROOT = ("setpriv", "--bounding-set=-all")
USER, ROOT = {"as_ordinary_user": True}, {"through": DOCKERS_ROOT}
EITHER = pytest.mark.parametrize("who", [USER, ROOT], ids=["user", "root"])


def test_this_is_such_a_machine():
    assert Path("/proc/sys/kernel/perf_event_paranoid").read_text() == "4\n"
    assert Path("/proc/sys/kernel/yama/ptrace_scope").read_text() == "1\n"
    assert Path("/sys/devices/system/cpu/possible").read_text() == "0-127\n"
    assert shutil.disk_usage("/dev/shm").total == 64 << 20


@pytest.mark.parametrize(
    "options, who",
    [("", USER), ("--no-compact", ROOT), ("--lossy", USER), ("--reachability", ROOT)],
)
def test_the_heap_and_tracepoints_of_two_processes(tool, reader, work, who, options):
    recording = tool.record(*options.split(), work, "mark", "fork", "mark", "leak=3001", **who)
    assert "none lost" in recording.result.stderr, recording.result.stderr
    assert reader.frames(tool.trace, 3001)[0]["function"] == "leak"
    assert len(reader.view(tool.trace, "--event=test:mark")) == 2


@EITHER
def test_cpu_time_and_waits(tool, reader, build, who):
    tool.record("--cpu", "--waits", build("time/spending.c"), "cpu", **who)
    assert "by the kernel's tick" in reader.run("report", tool.trace, "--by=cpu").stdout
    assert reader.folded(tool.trace, "cpu")["in_thread;spin"] > 0
    assert any("use_cpu" in stack for stack in reader.folded(tool.trace, "wait"))


def test_a_snapshot_and_the_other_commands(tool, reader, bare_work):
    tool.record("--snapshot", bare_work, "leak=3001", **USER)
    assert Recording(tool.trace).allocation(3001)
    tool.run("pack", tool.trace, "-o", "packed", **USER)
    assert "leak" in tool.run("report", "packed", "--by=bytes", **USER).stdout
    assert "a trial recording works" in tool.run("doctor", **USER).stdout


@pytest.mark.parametrize("options", ["", "--snapshot -e test:*"])
def test_buffers_that_do_not_fit_are_named(tool, work, options):
    """Each of the five waits until the one before it has ended."""
    script = " | ".join([f"{work} mark wait"] * 5)
    said = tool.record(*options.split(), "sh", "-c", f"sleep 40 | {script}").result.stderr
    assert "for 128 possible CPUs" in said and "--shm-size=" in said and "none lost" not in said


@pytest.mark.parametrize("command", [("record", "-o", "trace", "true"), ("doctor",)])
def test_root_without_capabilities_is_told_which_it_needs(tool, command):
    result = tool.run(*command, through=BARE_ROOT, status=None)
    assert result.returncode and "--cap-add=KILL --cap-add=SETGID --cap-add=SETUID" in result.stderr


def test_attaching_names_what_it_needs_and_works_with_that(tool, build):
    with running(tool, "sleep", 1000, says_ready=False, **USER) as process:
        arguments = ("record", "-o", tool.trace, "--duration=1s", "--pid", process.pid)
        assert "ptrace_scope=0" in tool.run(*arguments, status=125, **USER).stderr
        assert "SYS_PTRACE" in tool.run(*arguments, status=125, through=DOCKERS_ROOT).stderr
    with running(tool, build_service(build), **USER) as process:
        with attached(
            tool, process.pid, through=(DOCKERS_ROOT[0], DOCKERS_ROOT[1] + ",+sys_ptrace")
        ):
            tell(process, "leak 70001")
    assert Recording(tool.trace).leaked_sizes(70000, 71000) == [70001]


@pytest.mark.parametrize("who, need", [(USER, "the right to trace the kernel"), (ROOT, "modules")])
def test_kernel_events_name_what_they_need(tool, who, need):
    assert need in tool.record("-k", "sched_switch", "true", status=125, **who).result.stderr
