"""record -k, with LTTng's kernel modules."""

import os
import subprocess
from contextlib import contextmanager

import pytest

from support.daemon import wait_until
from support.recording import with_small_folder
from support.service import attached, build_service, running, tell

SWITCHES = ("-k", "sched_switch")


@pytest.fixture(scope="module")
def sleeper(build):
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


def assert_switches_of(reader, trace, pids):
    switches = reader.view(trace, "--event=sched_switch")
    assert {event["fields"]["prev_tid"] for event in switches} >= pids
    assert {event["pid"] for event in switches} == pids
    assert any("nanosleep" in (frame["function"] or "") for e in switches for frame in e["frames"])


@pytest.mark.parametrize("options", ["", "--snapshot", "--keep=10s"])
def test_the_kernels_events_are_those_of_the_commands_processes(tool, reader, sleeper, options):
    said = tool.record(*SWITCHES, "--heap", *options.split(), sleeper).result
    assert_switches_of(reader, tool.trace, set(map(int, said.stdout.split())))
    assert reader.folded(tool.trace, "bytes")["main;doze"] == 2 * 3001
    assert {path.stat().st_uid for path in tool.trace.rglob("*")} == {0}


def test_a_daemon_that_was_running_is_left_as_it_was(tool, reader, sleeper):
    with roots_daemon():
        said = tool.record(*SWITCHES, sleeper).result
        assert "no available recording session" in subprocess.getoutput("lttng -n list").lower()
    assert_switches_of(reader, tool.trace, set(map(int, said.stdout.split())))


def test_a_running_process(tool, reader, build):
    with running(tool, build_service(build)) as process:
        with attached(tool, process.pid, *SWITCHES, "--heap"):
            tell(process, "leak 70001", "leak 70002")
    assert {event["pid"] for event in reader.view(tool.trace, "--event=sched_switch")} == {
        process.pid
    }
    assert "size = 70002," in tool.run("view", tool.trace).stdout


def test_a_name_that_the_kernel_lacks_is_refused(tool):
    said = tool.record("-k", "sched_swich", "true", status=125).result
    assert "the kernel has no tracepoint 'sched_swich'" in said.stderr


@pytest.mark.parametrize("hidden", [f"/lib/modules/{os.uname().release}/updates", "/lib/modules"])
def test_without_the_modules_it_says_what_to_install(tool, hidden):
    subprocess.run(
        ["sh", "-c", "for i in 1 2 3; do rmmod $(cut -d' ' -f1 /proc/modules | grep lttng); done"]
    )
    through = with_small_folder(hidden, "1M")
    said = tool.record(*SWITCHES, "true", through=through, status=125).result
    assert "sudo apt install lttng-modules-dkms" in said.stderr and not tool.trace.exists()
