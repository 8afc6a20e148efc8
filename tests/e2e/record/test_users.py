# SPDX-License-Identifier: MIT
"""Root records two users. doc/safety.md states the boundary between the three."""

import json
import os
import shutil
import signal
import stat
import subprocess
from pathlib import Path

import pytest

from support.daemon import wait_until
from support.recording import BOTH_WAYS, Recording, await_ready, finish
from support.service import attached, build_service, running, tell, with_attaching

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can be two users")

FIRST, SECOND = 4001, 4002
CONNECT = """
import socket, sys
for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
    print(socket.socket(socket.AF_UNIX, kind).connect_ex(sys.argv[1]))
"""


def becoming(user):
    return ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]


@pytest.fixture(scope="session")
def intruder(build):
    return build("record/intruder.c")


def variables_of(pid):
    settings = Path(f"/proc/{pid}/environ").read_text().split("\0")
    return dict(each.split("=", 1) for each in settings if each.startswith(("LD_PRE", "LTTNG_C")))


def sizes(tool):
    return Recording(tool.trace).leaked_sizes(3000, 4000)


def test_the_helpers_have_no_privileges(tool, work):
    with tool.start("record", "-o", tool.trace, work, "ready", "wait") as record:
        own = (record.pid, await_ready(record))
        helpers = {pid: name for pid, name in tool.processes().items() if pid not in own}
        assert {"lttng-sessiond", "lttng-consumerd", "lttng-callstack"} < set(helpers.values())
        for pid, name in helpers.items():
            lines = Path(f"/proc/{pid}/status").read_text().splitlines()
            status = {line.split(":")[0]: line.split()[1:] for line in lines}
            ids = status["Uid"] + status["Gid"] + status["Groups"]
            # The supervisor reads nothing, and gives the trace back to root.
            assert name == "lttng-supervise" or ("0" not in ids and not int(*status["CapPrm"], 16))
        finish(record)


@pytest.mark.parametrize("how", ["plainly", "chroot", "syscall", "threads"])
def test_a_process_that_changes_user_leaves_roots_events_behind(tool, intruder, how):
    assert "none lost" in tool.record(intruder, FIRST, how).result.stderr
    seen = tool.run("view", tool.trace, "--ignore=churn", "--event=malloc").stdout
    assert "size = 3001," in seen and "size = 3002," in seen
    options = ("--by=allocations", "--focus=churn", "--format=json")
    report = json.loads(tool.run("report", tool.trace, *options).stdout)
    assert report["value"] == (200000 if how == "threads" else 0)


@pytest.mark.parametrize("way", ["--snapshot", "--lossy"])
@pytest.mark.parametrize("how", ["plainly", "chroot", "threads"])
def test_it_leaves_the_buffers_that_roots_processes_share_too(tool, intruder, way, how):
    said = tool.record("--no-compact", way, intruder, FIRST, how).result
    assert ("became another user" in said.stderr) == (how != "plainly")
    seen = tool.run("view", tool.trace, "--ignore=churn", "--event=malloc").stdout
    assert "size = 3002," in seen and ("size = 3001," in seen) == (how != "chroot")


def test_one_user_cannot_spoil_the_recording_of_another(tool, intruder, bare_work):
    script = f"{intruder} {FIRST} spoil; {' '.join(becoming(SECOND))} {bare_work} leak=3003"
    result = tool.run("record", "-o", tool.trace, "sh", "-c", script, status=None, errors="replace")
    assert result.returncode in (0, 125) and "none lost" not in result.stderr
    seen = tool.run("view", tool.trace, status=None, errors="replace").stdout
    assert "size = 3002," in seen and "size = 3003," in seen


@BOTH_WAYS
def test_both_users_are_recorded_in_another_network_namespace(tool, work, packing):
    runs = [
        f"{' '.join(becoming(user))} {work} mark leak={user - 1000}" for user in (FIRST, SECOND)
    ]
    recording = tool.record(*packing, "unshare", "--net", "sh", "-c", "; ".join(runs))
    assert "none lost" in recording.result.stderr
    assert sizes(tool) == [3001, 3002] and len(recording.named("test:mark")) == 2


@pytest.mark.parametrize("groups", ["--clear-groups", "--init-groups"])
def test_lttngs_threads_do_not_abort_a_program_that_keeps_its_capabilities(tool, groups):
    command = ("setpriv", "--reuid=nobody", "--regid=nogroup", groups, "id")
    alone = subprocess.check_output(command, text=True)
    assert tool.record("--no-compact", *command).result.stdout == alone


@pytest.mark.parametrize("stranger", [0, FIRST, SECOND])
def test_a_process_that_is_not_recorded_cannot_join(tool, work, stranger):
    with tool.start("record", "-o", tool.trace, *becoming(FIRST), work, "ready", "wait") as record:
        variables = variables_of(await_ready(record))
        home = Path(variables["LTTNG_CALLSTACK_RECORDING"]).parent
        for env in (variables, {"LTTNG_HOME": str(home)}):
            subprocess.run([*becoming(stranger), work, "mark", "leak=3009"], env=env, check=True)
        for path in home.rglob("*"):
            assert not path.lstat().st_mode & stat.S_IWOTH
            if stranger == SECOND and path.is_socket():
                command = [*becoming(stranger), "/usr/bin/python3", "-c", CONNECT, path]
                assert "0" not in subprocess.check_output(command, text=True).split()
        assert "none lost" in finish(record).stderr
    assert not sizes(tool) and not Recording(tool.trace).named("test:mark")


def test_the_trace_goes_to_the_directory_that_was_opened(tool, work):
    place, mine = tool.directory / "theirs", tool.directory / "mine"
    (place / "trace").mkdir(parents=True), mine.mkdir(), (mine / "file").touch()
    os.chown(place, FIRST, FIRST), os.chown(place / "trace", FIRST, FIRST)
    before = (place / "trace").stat()
    script = f"! touch theirs/trace/x; mv theirs/trace theirs/moved; ln -s {mine} theirs/trace"
    command = (*becoming(FIRST), "sh", "-ec", f"{script}; {work} leak=3001 scatter=2000000")
    tool.run("record", "-o", place / "trace", "--max-size=1M", *command)
    assert list(mine.iterdir()) == [mine / "file"] and (mine / "file").stat().st_uid == 0
    after = (place / "moved").stat()
    assert (after.st_uid, after.st_gid, after.st_mode) == (FIRST, FIRST, before.st_mode)
    assert {(each.stat().st_uid, each.stat().st_gid) for each in place.glob("moved/**/*")} == {
        (0, 0)
    }
    assert "size = 3001," in tool.run("view", place / "moved").stdout


def test_the_trace_is_roots_again_after_record_is_killed(tool, work):
    with tool.start("record", "-o", tool.trace, work, "ready", "wait") as record:
        await_ready(record)
        record.kill()
        finish(record, -signal.SIGKILL)
    wait_until(lambda: not tool.processes(), "the helpers have ended")
    assert {each.stat().st_gid for each in (tool.trace, *tool.trace.rglob("*"))} == {0}


def test_root_reads_and_writes_no_file_that_a_user_leads_it_to(tool, bare_work):
    secret, home = tool.directory / "secret", tool.directory / "home"
    secret.write_text("for root alone"), secret.chmod(0o600)
    home.mkdir(), os.chown(home, FIRST, FIRST)
    script = f"cp {bare_work} own; ln -s {secret} own.dwp; ./own leak=3001"
    cache = {"XDG_CACHE_HOME": str(tool.directory / "cache"), "XDG_STATE_HOME": str(home)}
    tool.record(*becoming(FIRST), "sh", "-ec", script, env=cache)
    kept = [path.read_bytes() for path in tool.directory.glob("cache/*/modules/*")]
    assert kept == [bare_work.read_bytes()] and not list(home.iterdir())


@pytest.mark.parametrize("owner, is_kept", [(FIRST, True), (SECOND, False)])
def test_only_a_recorded_users_perf_map_is_copied(tool, bare_work, owner, is_kept):
    command = (*becoming(FIRST), bare_work, "leak=3001", "ready", "wait")
    with tool.start("record", "-o", tool.trace, *command) as record:
        path = Path(f"/tmp/perf-{await_ready(record)}.map")
        try:
            path.write_text("1000 10 generated\n")
            os.chown(path, owner, owner)
            finish(record)
        finally:
            path.unlink()
    copies = [each.stat().st_mode & stat.S_IRWXO for each in tool.trace.glob(".perf-*")]
    assert copies == ([0] if is_kept else [])


def test_what_is_made_from_a_trace_is_no_more_readable(tool, bare_work):
    def modes():
        tool.run("pack", tool.trace, "-o", "pack.tar.zst", umask=0o022)
        tool.run("report", "pack.tar.zst", "-o", "page.html", umask=0o022)
        with open(tool.directory / "piped.html", "w") as piped:
            tool.run("report", tool.trace, "--format=html", stdout=piped)
        files = [tool.directory / name for name in ("pack.tar.zst", "page.html", "piped.html")]
        found = {stat.S_IMODE(each.stat().st_mode) & 0o044 for each in files}
        for each in files:
            each.unlink()
        return found

    tool.record(bare_work, "leak=3001")
    assert modes() == {0o040}
    subprocess.run(["chmod", "-R", "a+rX", tool.trace], check=True)
    assert modes() == {0o044}
    tool.trace.chmod(0o700)
    assert modes() == {0}


def test_an_installation_and_a_directory_that_only_root_can_enter(tool, product, work):
    closed = tool.directory / "closed"
    closed.mkdir(0o700)
    shutil.copytree(product.prefix, closed / "prefix", symlinks=True)
    tool.path, tool.trace = closed / "prefix/bin/lttng-callstack", closed / "trace"
    with tool.start("record", "-o", tool.trace, work, "leak=3001", "ready", "wait") as record:
        await_ready(record)
        (consumer,) = (pid for pid, name in tool.processes().items() if name == "lttng-consumerd")
        assert "lttng-callstack-daemon.so" in Path(f"/proc/{consumer}/maps").read_text()
        assert "none lost" in finish(record).stderr
    assert sizes(tool) == [3001]


@with_attaching
def test_running_processes_of_two_users_get_a_pool_each(tool, build):
    def pool_of(pid):
        (line,) = (each for each in open(f"/proc/{pid}/maps") if "memfd:lttng-callstack" in each)
        return line.split()[4]

    program = build_service(build)
    with running(tool, *becoming(FIRST), program) as first:
        with running(tool, *becoming(SECOND), program) as second:
            with attached(tool, f"{first.pid},{second.pid}") as record:
                tell(first, "leak 3001"), tell(second, "leak 3002")
                assert pool_of(first.pid) != pool_of(second.pid)
    assert "none lost" in record.result.stderr and sizes(tool) == [3001, 3002]
