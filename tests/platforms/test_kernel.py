# SPDX-License-Identifier: MIT
"""record -k, with LTTng's kernel modules."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.analysis import functions
from support.daemon import wait_until
from support.recording import with_small_directory
from support.service import attached, build_service, running, tell

MODULES = Path("/lib/modules", os.uname().release)
SWITCHES = ("-k", "sched_switch")


@pytest.fixture(scope="module")
def modules():
    """Each daemon would otherwise load and remove them, which is slow in an emulator."""
    names = [path.name.split(".")[0] for path in MODULES.rglob("lttng-*.ko*")]
    wanted = [name for name in names if "client" in name or "probe" in name]
    subprocess.run(["modprobe", "--all", *wanted], check=True)


@pytest.fixture(scope="module")
def sleeper(build, modules):
    return build("time/sleeper.c")


@contextmanager
def roots_daemon():
    with subprocess.Popen(["lttng-sessiond", "--quiet"]) as daemon:
        try:
            wait_until(
                lambda: not subprocess.run(["lttng", "-q", "-n", "list"]).returncode, "it is up"
            )
            yield
        finally:
            daemon.terminate()


def record(tool, *arguments):
    """Gives the command's pids. A daemon that record has started may take a while longer to end."""
    output = tool.run("record", "-o", tool.trace, *SWITCHES, *arguments).stdout
    wait_until(lambda: not tool.processes(), "root's daemon has ended")
    return set(map(int, output.split()))


def assert_switches_of(reader, trace, pids):
    switches = reader.view(trace, "--event=sched_switch")
    assert {event["fields"]["prev_tid"] for event in switches} >= pids
    assert {(event["pid"], event["thread"]) for event in switches} == {(x, "sleeper") for x in pids}
    assert {event["pid"] for event in switches if "doze" in functions(event["frames"])} == pids


@pytest.mark.parametrize("hidden", [MODULES / "updates", MODULES.parent], ids=["ours", "all"])
def test_without_the_modules_it_says_what_to_install(tool, hidden):
    """It comes first, since the others load them for good."""
    assert "lttng" not in Path("/proc/modules").read_text()
    said = tool.record(
        *SWITCHES, "true", through=with_small_directory(hidden, "1M"), status=125
    ).result
    assert "sudo apt install lttng-modules-dkms" in said.stderr and not tool.trace.exists()


@pytest.mark.parametrize("options", ["", "--snapshot", "--keep=10s"])
def test_the_kernels_events_are_those_of_the_commands_processes(tool, reader, sleeper, options):
    pids = record(tool, "--heap", *options.split(), sleeper)
    assert_switches_of(reader, tool.trace, pids)
    assert reader.folded(tool.trace, "bytes")["main;doze"] == 2 * 3001
    assert {path.stat().st_uid for path in tool.trace.rglob("*")} == {0}


def test_a_daemon_that_was_running_is_left_as_it_was(tool, reader, sleeper):
    with roots_daemon():
        pids = record(tool, sleeper)
        assert "no available recording session" in subprocess.getoutput("lttng -n list").lower()
    assert_switches_of(reader, tool.trace, pids)


def test_a_running_process(tool, reader, build, modules):
    with roots_daemon(), running(tool, build_service(build)) as process:
        with attached(tool, process.pid, *SWITCHES, "--heap"):
            tell(process, "leak 70001", "leak 70002")
    assert {event["pid"] for event in reader.view(tool.trace, "--event=sched_switch")} == {
        process.pid
    }
    assert "size = 70002," in tool.run("view", tool.trace).stdout


def test_a_name_that_the_kernel_lacks_is_refused(tool, modules):
    with roots_daemon():
        said = tool.run("record", "-o", tool.trace, "-k", "sched_swich", "true", status=125)
    assert "the kernel has no tracepoint 'sched_swich'" in said.stderr
