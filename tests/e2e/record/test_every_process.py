# SPDX-License-Identifier: MIT
"""Every process is in the trace as one of its own, or is named with the cause; none is harmed."""

import ctypes
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support.daemon import wait_until
from support.product import PRELOAD
from support.recording import BOTH_WAYS, Recording, await_ready, finish
from support.service import build_service

FORKS = ["fork", "forkpty", "daemon"]
FORKS_WITHOUT_HANDLERS = ["_Fork", "clone", "syscall_clone", "direct_clone"]
EXECS = "execv execve execvp execle execlp fexecve syscall_exec system popen spawn vfork".split()
EXECS.append("newest_spawn")


@pytest.fixture(scope="session")
def lives(build):
    return build("record/lives.c", flags=("-O1",))


def require_root():
    if os.geteuid():
        pytest.skip("only root may do this")


def blocks(tool, low=3000, high=4000):
    """The sizes that were allocated in that range, by pid, as the tool reads them."""
    found = {}
    for event in map(json.loads, tool.run("view", "--json", tool.trace).stdout.splitlines()):
        if low <= event["fields"].get("size", 0) < high and "libc:malloc" in event["event"]:
            found.setdefault(event["pid"], []).append(event["fields"]["size"])
    return sorted(found.values())


def record_whole(tool, *arguments, **options):
    recording = tool.record("--force", *arguments, **options)
    assert "none lost" in recording.result.stderr, recording.result.stderr
    return recording


def assert_named(tool, said, *words):
    assert all(word in said for word in words) and "incomplete" in said.splitlines()[-1], said
    verdict = tool.run("report", tool.trace, "--by", "leaks", "--fail-above", "1G", status=2)
    assert all(word in verdict.stderr + verdict.stdout for word in words)


@BOTH_WAYS
def test_each_kind_of_fork_makes_a_process_of_its_own(tool, lives, packing):
    forks = FORKS if packing else FORKS + FORKS_WITHOUT_HANDLERS
    steps = [step for i, way in enumerate(forks) for step in (way, "free", f"leak={3001 + i}")]
    record_whole(tool, *packing, lives, "leak=3000", *steps)
    assert blocks(tool) == [[3000 + i] for i in range(len(forks) + 1)]
    leaks = tool.run("report", tool.trace, "--by", "leaks", "--focus", "go_on", "-f", "json")
    assert json.loads(leaks.stdout)["value"] == sum(range(3000, 3001 + len(forks)))


@pytest.mark.parametrize("way", FORKS_WITHOUT_HANDLERS)
def test_a_child_that_lttng_cannot_follow_is_named(tool, lives, way):
    result = tool.record("--no-compact", lives, "leak=3001", way, "free", "leak=3002").result
    assert_named(tool, result.stderr, "lives", "fork")
    assert blocks(tool) == [[3001]]


def test_many_short_programs_with_tracepoints_all_join(tool, work):
    script = f"for i in $(seq 30); do {work} mark & {work} mark; wait; done"
    record_whole(tool, "sh", "-c", script)
    assert (
        len(tool.run("view", "--json", "--event=test:mark", tool.trace).stdout.splitlines()) == 60
    )


@BOTH_WAYS
def test_a_program_that_runs_itself_again_keeps_each_runs_events(tool, build, packing):
    program = build.traced("record/lives.c", flags=("-O1",))
    steps = [step for i in range(4) for step in (f"leak={3000 + i}", "fork", "execv", program)]
    recording = record_whole(tool, *packing, program, *steps, "execv", program, "leak=3004")
    assert blocks(tool) == [[3000 + i] for i in range(5)]
    assert len(list(tool.trace.glob("ust/pid/lives*"))) == 10
    assert {recording.allocation(3000 + i)["procname"] for i in range(5)} == {"lives"}


def test_a_child_without_thread_local_storage(tool, build):
    record_whole(tool, build("record/lives.c", flags=("-O1", "-Wl,-z,now")), "no_storage")


def test_each_kind_of_exec_is_followed_out_of_an_empty_environment(tool, lives):
    script = "; ".join(
        f"{lives} clearenv {way} {lives} leak={3000 + i}" for i, way in enumerate(EXECS)
    )
    record_whole(tool, "sh", "-ec", script)
    assert blocks(tool) == [[3000 + i] for i in range(len(EXECS))]


@pytest.mark.parametrize("setting", [[], ["A=1"], ["LD_PRELOAD=libz.so.1", "B=2"]])
def test_a_program_gets_the_environment_that_was_made_for_it(tool, setting):
    recording = record_whole(tool, "env", "-i", *setting, "/usr/bin/env")
    assert recording.result.stdout.split() == setting
    assert len([e for e in recording.everything if e.name == "lttng_ust_callstack:process"]) == 2


def test_ldd_lists_only_the_programs_libraries(tool):
    listed = record_whole(tool, "ldd", "/bin/true").result.stdout
    assert "libc.so" in listed and "lttng" not in listed


@pytest.mark.parametrize(
    "changes",
    [
        "title clearenv closefrom close_range file_size=0 kill_socket descriptors=3",
        "close_directly newuser pthread_exit contend",
        "chroot setuid=65534",
    ],
)
def test_what_a_parent_has_done_does_not_lose_its_child(tool, lives, changes):
    if "setuid" in changes:
        require_root()
    record_whole(tool, lives, *changes.split(), "leak=3001", "fork", "leak=3002")
    assert blocks(tool) == [[3001], [3002]]


@pytest.mark.parametrize(
    "change",
    "title clearenv closefrom close_range file_size=0 chroot setuid=65534 pthread_exit contend "
    "kill_socket descriptors=3 close_directly".split(),
)
def test_with_ordinary_events_the_child_is_recorded_or_named(tool, lives, change):
    if change in ("chroot", "setuid=65534"):
        require_root()
    steps = (change, "leak=3001", "fork", "leak=3002")
    status = 128 + signal.SIGABRT if change == "close_directly" else 0
    said = tool.record("--no-compact", lives, *steps, status=status).result.stderr
    if change in ("kill_socket", "descriptors=3", "close_directly", "chroot", "contend"):
        assert_named(tool, said, "lives")
    else:
        assert "none lost" in said and blocks(tool) == [[3001], [3002]]


def test_an_exit_after_the_first_thread_has_ended_keeps_its_status(tool, lives):
    said = tool.record("--no-compact", lives, "pthread_exit", "slow_exit=7", status=7).result.stderr
    assert "none lost" in said


def test_a_call_that_fails_for_lttngs_threads_is_named(tool, lives):
    said = tool.record("--no-compact", lives, "newuser", status=99).result.stderr
    assert_named(tool, said, "lives", "threads")


@pytest.mark.parametrize(
    "change",
    "descriptors=5 stack=65536 file_size=0 newuser setuid=65534 fail_network".split(),
)
def test_a_program_that_starts_under_limits(tool, lives, change):
    if "setuid" in change:
        require_root()
    record_whole(tool, lives, change, "execv", lives, "leak=3001")
    assert blocks(tool) == [[3001]]


@pytest.mark.parametrize(
    "change, cause",
    [
        ("descriptors=5", "too few descriptors"),
        ("address_space=40000000", "address space"),
        ("data=4000000", "address space"),
        ("kill_socket", "seccomp"),
        ("fail_socket", "seccomp"),
    ],
)
def test_a_program_that_cannot_join_runs_and_is_named(tool, lives, change, cause):
    steps = ("leak=3001", change, "execv", "/bin/echo", "ran")
    result = tool.record("--no-compact", lives, *steps).result
    assert result.stdout == "ran\n" and "ld.so" not in result.stderr
    assert_named(tool, result.stderr, "/bin/echo", cause)


@pytest.mark.parametrize(
    "change, cause",
    [
        ("address_space=8000000", "address space"),
        ("data=400000", "address space"),
        ("descriptors=4", "descriptors"),
        ("kill_socket", "seccomp"),
        ("fail_socket", "seccomp"),
    ],
)
def test_a_program_that_cannot_get_the_pool_runs_and_is_named(tool, lives, change, cause):
    result = tool.record(lives, "leak=3001", change, "execv", "/bin/echo", "ran").result
    assert result.stdout == "ran\n" and "ld.so" not in result.stderr
    assert_named(tool, result.stderr, "/bin/echo", cause)


@pytest.mark.parametrize("limit, status", [("-f 1000", 125), ("-Ss 128", 0), ("-Sn 20", 0)])
def test_low_limits_for_record_itself(tool, lives, limit, status):
    through = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh"]
    said = tool.record(lives, "leak=3001", through=through, status=status).result.stderr
    assert ("ulimit -f" if status else "none lost") in said


@pytest.mark.parametrize("options", [[], ["--no-compact"], ["--reachability"]])
@pytest.mark.parametrize("rule", ["kill_getppid", "kill_readv", "kill_getcpu"])
def test_a_filter_that_would_kill_for_the_tracers_calls(tool, lives, rule, options):
    result = tool.record(*options, lives, "leak=3001", rule, "busy", "fork", "leak=3002").result
    assert_named(tool, result.stderr, "lives", "seccomp")
    assert blocks(tool) == [[3001]]


def test_a_static_child_is_named_and_its_own_child_recorded(tool, build, lives):
    static = build("record/lives.c", flags=("-O1", "-static"), name="static")
    script = f"{static} execv {lives} leak=3001; {static}"
    assert_named(tool, tool.record("sh", "-c", script).result.stderr, "static (2 ", "statically")
    assert blocks(tool) == [[3001]]
    tool.run("report", tool.trace, "--by", "leaks", "--fail-above", "3000", status=1)


def test_a_setuid_child_is_named(tool, lives):
    require_root()
    copy = shutil.copy(lives, tool.directory / "copy")
    os.chown(copy, 65534, -1)
    os.chmod(copy, 0o4755)
    assert_named(tool, tool.record("sh", "-c", f"{copy}; :").result.stderr, "copy", "setuid")


def test_a_child_in_a_sandbox_without_our_files(tool):
    script = "mount -t tmpfs empty /dev/shm && /bin/echo ran"
    result = tool.record("unshare", "-rm", "sh", "-c", script).result
    assert result.stdout == "ran\n"
    assert_named(tool, result.stderr, "/bin/echo", "sandbox")


@pytest.mark.parametrize("kind", ["address", "thread"])
def test_a_sanitized_child_runs_as_it_does_alone(tool, build, kind):
    program = build("record/plain.c", flags=(f"-fsanitize={kind}",))
    command = ["setarch", "-R", "sh", "-c", f"{program}; echo $?"]
    alone = subprocess.run(command, capture_output=True, text=True).stdout
    result = tool.record(*command).result
    assert result.stdout == alone
    assert_named(tool, result.stderr, "plain", "Sanitizer")


def has_perf_events():
    attributes = (ctypes.c_uint64 * 16)(1 | 128 << 32, 9, 0, 0, 0, 0b1100000)
    number = {"x86_64": 298, "aarch64": 241}[os.uname().machine]
    event = ctypes.CDLL(None).syscall(number, attributes, 0, -1, -1, 0)
    return event >= 0 and not os.close(event)


def test_an_exec_that_goes_round_libc(tool, lives):
    if not has_perf_events():
        pytest.skip("this user may not open perf events")
    result = tool.record(lives, "leak=3001", "fork", "direct_exec", "/bin/echo", "ran").result
    assert_named(tool, result.stderr, "echo was started by a direct system call")


def test_processes_with_one_pid_are_kept_apart(tool, lives):
    one = f"unshare -rpf {lives} leak=3001 many=20000 leak=3001 free"
    record_whole(tool, "sh", "-c", f"{one}; {one}; {one} & {one}; wait")
    leaks = tool.run("report", tool.trace, "--by", "leaks", "--focus", "go_on", "-f", "json")
    assert json.loads(leaks.stdout)["value"] == 4 * (3001 + 16 * 20000)


def count_of_many(tool, status=0):
    command = ("report", tool.trace, "--by", "allocations", "--focus", "go_on", "-f", "json")
    return json.loads(tool.run(*command, "--ignore", "change_process", status=status).stdout)[
        "value"
    ]


def test_ending_among_busy_threads_costs_later_processes_nothing(tool, lives):
    endings = ["", "_exit", "quick_exit", "exit_group", "execv /bin/true", "daemon"]
    script = "; ".join(f"{lives} busy {ending}" for ending in endings * 4)
    record_whole(tool, "--buffer-size=1M", "sh", "-c", f"{script}; {lives} many=100000")
    assert count_of_many(tool) == 100000


@BOTH_WAYS
def test_a_failed_exec_loses_nothing(tool, lives, packing):
    (tool.directory / "not-a-program").touch(0o755)
    record_whole(tool, *packing, lives, "leak=3001", "busy", "failed_exec", "failed_exec")
    leaks = tool.run("report", tool.trace, "--by", "leaks", "--focus", "go_on", "-f", "json")
    assert 3001 <= json.loads(leaks.stdout)["value"] < 5000


@BOTH_WAYS
def test_a_kill_inside_an_event_does_not_stall_later_processes(tool, build, lives, packing):
    torn = build("record/torn.c", libs=("-llttng-ust",))
    command = ("taskset", "-c", min(os.sched_getaffinity(0)), "sh", "-c")
    tool.record(*packing, "--buffer-size=1M", *command, f"{torn} 5; {lives} many=100000")
    assert count_of_many(tool) == 100000


def test_a_process_that_outlives_the_recording_is_named(tool, work):
    with tool.start("record", "-o", tool.trace, work, "fork", "ready", "wait") as record:
        await_ready(record)
        assert "still running" in record.stderr.readline()
        record.send_signal(signal.SIGINT)
        record.wait()
        assert_named(tool, finish(record).stderr, "work", "still running")


def test_a_running_or_abandoned_recording_is_not_sure(tool, work):
    gate = ("report", tool.trace, "--by", "leaks", "--fail-above", "1G")
    steps = ("leak=3001", "ready", "wait")
    with tool.start("record", "-o", tool.trace, work, *steps) as record:
        await_ready(record)
        assert "still running" in tool.run(*gate, status=2).stderr
        record.kill()
        finish(record, -signal.SIGKILL)
    wait_until(lambda: not tool.processes(), "the daemons have ended")
    assert "killed" in tool.run(*gate, status=2).stderr


def test_nothing_is_left_in_shared_memory(tool, bare_work):
    script = 'mount -t tmpfs empty /dev/shm && "$@" && ls -A /dev/shm'
    require_root()
    through = ["unshare", "--mount", "sh", "-c", script, "sh"]
    result = tool.run("record", bare_work, "fork", "leak=3001", through=through)
    assert "none lost" in result.stderr and not result.stdout


def test_the_library_in_a_session_by_hand(daemon, lives):
    session = daemon.start("id", events="lttng_ust_libc:*")
    steps = [step for i, way in enumerate(FORKS[:-1]) for step in (way, f"leak={3001 + i}")]
    daemon.run([lives, "title", "closefrom", "leak=3000", *steps], preload=[PRELOAD])
    recording = Recording(session.finish())
    pids = {recording.allocation(3000 + i)["vpid"] for i in range(len(FORKS))}
    assert len(pids) == len(FORKS)


@BOTH_WAYS
def test_a_tracepoints_stack_begins_at_its_caller_among_threads(tool, work, packing):
    tool.record(*packing, work, "threads=1", "mark")
    event = json.loads(tool.run("view", "--json", "--event", "test:mark", tool.trace).stdout)
    assert [frame["function"] for frame in event["frames"] if not frame["inlined"]][:2] == [
        "mark",
        "main",
    ]


@pytest.mark.parametrize("options", ["", "--cpu --waits --mmap --sample=1K", "--reachability"])
def test_a_program_without_lttng_never_loads_it(tool, bare_work, options):
    command = (*options.split(), bare_work, "fork", "ready", "wait")
    with tool.start("record", "-o", tool.trace, *command) as record:
        process = Path(f"/proc/{await_ready(record)}")
        assert "liblttng-ust.so" not in (process / "maps").read_text()
        assert len(os.listdir(process / "task")) == 1
        assert sorted(os.listdir(process / "fd")) == ["0", "1", "2"]
        finish(record)


@BOTH_WAYS
def test_tracepoints_of_a_library_that_is_opened_later(tool, build, packing):
    library = build.library("mark.c", "record/late_marks.c", libs=("-llttng-ust", "-ldl"))
    commands = f"leak 3001\nload {library}\nleak 3002\nfork 3003\n"
    recording = record_whole(tool, *packing, build_service(build), input=commands, status=7)
    sizes = (3001, 3002, 3003)
    seen = [e for e in recording.events if e.name == "test:mark" or e.fields.get("size") in sizes]
    assert [each.fields.get("size") for each in seen] == [3001, None, 3002, None, 3003]
    assert recording.functions(seen[1], 1) == ["start_library"]
    assert seen[1]["vpid"] != seen[3]["vpid"] == seen[4]["vpid"]
    how = {"input": commands, "status": 7, "env": {"MARK_IN_HANDLER": "1"}}
    said = tool.record("--force", *packing, build_service(build), **how).result.stderr
    assert_named(tool, said, "service", "fork handler")
