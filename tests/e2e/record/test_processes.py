# SPDX-License-Identifier: MIT
"""Which processes are recorded, what they keep, and what is left afterwards."""

import os
import pty
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from support.daemon import wait_until
from support.product import LIBC_WRAPPER, PROVIDER
from support.recording import Recording, await_ready, finish
from support.service import view_so_far


def test_descendants_through_fork_and_exec(tool, work):
    script = f"{work} leak=3001; ({work} fork leak=3002 &); exec {work} leak=3003"
    recording = tool.record("--", "sh", "-c", script)
    blocks = [recording.allocation(size) for size in (3001, 3002, 3003)]
    assert len({block["vpid"] for block in blocks}) == 3
    assert [recording.functions(block, 1) for block in blocks] == [["leak"]] * 3


@pytest.mark.parametrize("closing", ["close", "closefrom"])
def test_a_daemon_that_closed_its_descriptors(tool, work, closing):
    recording = tool.record("--", work, "leak=3001", closing, "daemon", "leak=3002")
    parent, child = recording.allocation(3001), recording.allocation(3002)
    assert parent["vpid"] != child["vpid"] and recording.functions(child, 1) == ["leak"]
    assert len(recording.result.stderr.splitlines()) == 1


def test_ctrl_c_ends_the_wait_for_a_daemon_and_leaves_it_running(tool, work):
    steps = ("daemon", "leak=3001", "ready", "wait")
    with tool.start("record", "-o", tool.trace, "--", work, *steps) as record:
        pid = await_ready(record)
        assert f"work (pid {pid}) is still running" in record.stderr.readline()
        os.killpg(record.pid, signal.SIGINT)
        assert record.wait(60) == 0
        assert tool.processes() == {pid: "work"}
    assert Recording(tool.trace).allocation(3001)


def test_a_shells_own_descriptors_are_not_the_tracers(tool):
    numbers = range(3, 30)
    opening = "".join(f"exec {number}>file{number}; " for number in numbers)
    writing = "".join(f"echo {number} >&{number}; " for number in numbers)
    tool.record("--", "bash", "-ec", f"{opening} ({writing}); exec 3>&-; ! echo 2>&- >&3")
    assert [int((tool.directory / f"file{number}").read_text()) for number in numbers] == [*numbers]


def test_two_at_once_beside_the_users_own_session(tool, work, daemon):
    session = daemon.start("user", events="lttng_ust_libc:*")
    settings = (daemon.home / ".lttngrc").read_text()
    home = {"env": {"LTTNG_HOME": str(daemon.home)}, "as_ordinary_user": True}
    with tool.start("record", "-o", "a", work, "ready", "wait", "leak=3001", **home) as first:
        with tool.start("record", "-o", "b", work, "ready", "wait", "leak=3002", **home) as second:
            await_ready(first), await_ready(second)
            daemon.run([work, "leak=3003"], preload=(LIBC_WRAPPER, PROVIDER))
            finish(first), finish(second)
    assert (daemon.home / ".lttngrc").read_text() == settings
    traces = (tool.directory / "a", tool.directory / "b", session.finish())
    assert [Recording(each).leaked_sizes(3000, 4000) for each in traces] == [[3001], [3002], [3003]]


def test_streams_environment_and_descriptors_are_the_programs(tool):
    script = 'cat; echo "$LD_PRELOAD" >&2; id -u; pwd; exec env -u LD_PRELOAD ls /proc/self/fd'
    result = tool.record("sh", "-c", script, input="in\n", env={"LD_PRELOAD": "libz.so.1"}).result
    expected = ["in", str(os.getuid()), str(tool.directory), "0", "1", "2", "3"]
    assert result.stdout.split() == expected
    assert result.stderr.splitlines()[0].endswith(":libz.so.1")


def test_ignored_and_blocked_signals_stay_so(tool):
    def prepare():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])

    command = ("env", "--list-signal-handling", "sh", "-c", "exit 4")
    plain = subprocess.run(command, preexec_fn=prepare, capture_output=True, text=True).stderr
    recorded = tool.record("--", *command, preexec_fn=prepare, status=4).result.stderr
    assert "HUP" in plain and recorded.splitlines()[:-1] == plain.splitlines()


def test_each_signal_arrives_once(tool, build):
    with tool.start("record", "--", build("record/count_signals.c")) as record:
        assert record.stdout.readline() == "ready\n"
        for number in (signal.SIGINT, signal.SIGUSR1, signal.SIGHUP, signal.SIGRTMIN + 1):
            for send in (os.killpg, os.kill):
                send(record.pid, number)
                assert int(record.stdout.readline()) == number
                # This one passes through record after the last, so nothing of that is pending.
                record.send_signal(signal.SIGRTMIN + 2)
                assert int(record.stdout.readline()) == signal.SIGRTMIN + 2
        record.terminate()
        assert finish(record).stdout == ""


def test_the_terminal_stays_the_programs_and_gets_progress(tool, work):
    master, slave = pty.openpty()
    terminal = {"stdin": slave, "stdout": slave, "stderr": slave, "through": ("setsid", "--ctty")}
    script = f'read line </dev/tty; echo "got $line"; exec {work} leak=3001 ready wait'
    screen = b""

    def expect(text):
        nonlocal screen
        while text not in screen:
            screen += os.read(master, 4096)

    arguments = ("record", "-o", tool.trace, "sh", "-c", script)
    with tool.start(*arguments, start_new_session=False, **terminal) as record:
        os.close(slave)
        os.write(master, b"this\n")
        for text in (b"got this", b"ready", b"[recording "):
            expect(text)
        os.write(master, b"\x03")
        expect(b"none lost")
        assert record.wait(60) == 128 + signal.SIGINT
    os.close(master)
    assert Recording(tool.trace).allocation(3001)


@pytest.mark.parametrize("step, status", [("exit=7", 7), ("crash", 128 + signal.SIGSEGV)])
def test_the_status_is_the_programs(tool, work, step, status):
    recording = tool.record("--", work, "leak=3001", step, status=status)
    assert recording.functions(recording.allocation(3001), 1) == ["leak"]


@pytest.mark.parametrize("options", [[], ["--snapshot"], ["--buffer-size=64K"]])
@pytest.mark.parametrize("count", [0, 50, 5000])
def test_what_a_crash_in_the_middle_of_an_event_loses_is_named(tool, build, options, count):
    program = build("record/torn.c", libs=("-llttng-ust",))
    recording = tool.record(*options, "-e", "torn:*", program, count, status=139)
    # LTTng 2.15 closes the gap itself. Before that, the whole sub-buffer goes.
    if len(recording.events) < count:
        assert "ended suddenly" in recording.result.stderr
        assert "ended suddenly" in tool.run("doctor", tool.trace, status=1).stdout
    assert len(recording.events) >= count - 1000 or "--buffer-size=64K" not in options


def test_a_crash_between_events_loses_none_and_is_no_gap(tool, work):
    recording = tool.record(work, "mark", "mark", "crash", status=139)
    assert len(recording.named("test:mark")) == 2 and "none lost" in recording.result.stderr


def test_a_torn_event_costs_no_packed_one_and_none_of_another_process(tool, build, work):
    program = build("record/torn.c", libs=("-llttng-ust",))
    cpu = min(os.sched_getaffinity(0))
    recording = tool.record("taskset", "-c", cpu, "sh", "-c", f"{program} 5; {work} mark leak=3001")
    assert recording.named("test:mark") and recording.allocation(3001)


def test_commands_that_cannot_run(tool):
    (tool.directory / "data").write_text("not executable")
    (tool.directory / "mine").write_text("#!/no/such/interpreter\n")
    (tool.directory / "mine").chmod(0o755)
    for command, status, text in [
        ("no-such-command", 127, "command not found"),
        ("./absent", 127, "file not found"),
        ("mine", 127, "Did you mean ./mine?"),
        ("./mine", 127, "its interpreter was not found"),
        ("./data", 126, "Permission denied"),
        ("/tmp", 126, "Is a directory"),
    ]:
        assert text in tool.record("--", command, status=status).result.stderr
        assert not tool.trace.exists()


def daemon_home(pid):
    variables = Path(f"/proc/{pid}/environ").read_text().split("\0")
    (setting,) = (each for each in variables if each.startswith("LTTNG_CALLSTACK_RECORDING="))
    return Path(setting.split("=")[1]).parent


def test_sigkill_leaves_nothing_behind_and_frees_a_blocked_program(tool, work):
    steps = ("leak=3001", "ready", "churn=30000000")
    with tool.start("record", "-o", tool.trace, "--buffer-size=8K", work, *steps) as record:
        home = daemon_home(await_ready(record))
        record.kill()
        wait_until(lambda: not tool.processes(), "the program and the daemons have ended")
    assert not home.exists()
    assert Recording(tool.trace).allocation(3001)


def test_the_daemons_death_is_reported_and_frees_the_program(tool, work):
    steps = ("leak=3001", "churn=20000", "ready", "wait", "leak=3002")
    with tool.start("record", "-o", tool.trace, "--buffer-size=256K", work, *steps) as record:
        home = daemon_home(await_ready(record))
        wait_until(lambda: "= 3001," in view_so_far(tool), "the allocation is in the trace")
        for pid, name in tool.processes().items():
            if name == "lttng-sessiond":
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        assert "daemon failed" in record.stderr.readline()
        finish(record, 125)
    assert not tool.processes() and not home.exists()
    assert Recording(tool.trace).allocation(3001)


def test_a_plugin_found_through_runpath_in_a_path_with_spaces(tool, build, product):
    place = tool.directory / "a b: déjà"
    shutil.copytree(product.prefix, place / "prefix", symlinks=True)
    tool.path, tool.trace = place / "prefix/bin/lttng-callstack", place / "my trace é"
    origin = "-Wl,--enable-new-dtags,-rpath,$ORIGIN"
    names = ('-DPLUGIN="libplugin.so"', '-DENTRY="plugin_entry"', "-Wl,-soname,libopener.so")
    opener = build.library("record/opener.c", flags=(*names, f"{origin}/plugins"))
    program = build("record/call.c", flags=("-DFUNCTION=open_plugin", origin), libs=(opener,))
    (place / "plugins").mkdir()
    shutil.copy(build.library("record/plugin.c"), place / "plugins")
    shutil.copy(opener, place)
    recording = tool.record("--", shutil.copy(program, place))
    assert recording.functions(recording.allocation(5001), 1) == ["plugin_constructor"]
    called = recording.allocation(5002)
    assert recording.functions(called, 3) == ["plugin_entry", "open_plugin", "main"]
    assert any(each["path"].startswith(f"{place}/prefix/") for each in called.modules)
    assert f"report '{tool.trace}'" in recording.result.stderr


def test_from_the_build_tree_with_no_environment(tool, product, work):
    tool.path = product.build_dir / "lttng-callstack"
    tool.env = {name: tool.env[name] for name in ("HOME", "CALLSTACK_TEST")}
    recording = tool.record("--", work, "leak=3001")
    assert recording.functions(recording.allocation(3001), 1) == ["leak"]


@pytest.mark.parametrize("own", [{}, {"LTTNG_HOME": "/mine", "LTTNG_UST_APP_PATH": "/also/mine"}])
def test_the_command_is_not_told_of_our_daemon(tool, own):
    lines = tool.record("env", env=own).result.stdout.splitlines()
    seen = dict(line.split("=", 1) for line in lines if line.startswith("LTTNG_"))
    del seen["LTTNG_CALLSTACK_RECORDING"]
    assert seen == own
