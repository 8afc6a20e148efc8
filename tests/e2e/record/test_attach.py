# SPDX-License-Identifier: MIT
"""record --pid"""

import json
import os
import signal

import pytest

from support.daemon import wait_until
from support.product import PRELOAD
from support.recording import BOTH_WAYS, Recording, await_ready, finish
from support.service import (
    attach_briefly,
    attached,
    await_attached,
    await_call,
    build_service,
    build_watchful,
    kill_record_inside,
    proc,
    running,
    start_attach,
    status,
    tell,
    view_so_far,
    with_attaching,
)

pytestmark = with_attaching


@pytest.fixture(scope="session")
def service(build):
    return build_service(build)


def has_tracer(pid, library="lttng-ust"):
    return library in proc(pid, "maps")


def belongings(pid):
    buffers = [line for line in proc(pid, "maps").splitlines() if "/memfd:lttng-call" in line]
    return os.listdir(f"/proc/{pid}/fd"), os.listdir(f"/proc/{pid}/task"), buffers


def leaks(tool):
    return Recording(tool.trace).leaked_sizes(70000, 71000)


def test_threads_children_and_libraries_are_followed_and_it_is_left_as_it_was(tool, service, build):
    library = build.library("record/late_library.c")
    with running(tool, service) as process:
        tell(process, "leak 70000")
        before = belongings(process.pid)
        with attached(tool, process.pid) as record:
            tell(process, "leak 70001", "thread 70002", "fork 70003", f"load {library}")
            tell(process, f"run echo leak 70004 | {service} > /dev/null; true")
        assert "none lost while it was recorded" in record.result.stderr
        assert leaks(tool) == [70001, 70002, 70003, 70004, 70009]
        report = tool.run("report", tool.trace, "--by", "bytes").stdout
        assert "start_library" in report and "leak_in_thread" in report
        tool.run("report", tool.trace, "--by", "leaks", "--fail-above", "1G", status=2)
        assert belongings(process.pid) == before
        tell(process, "run ! env | grep -E 'LTTNG|LD_PRELOAD'")
        finish(process, 7)


def test_a_child_that_lives_on_gives_the_buffers_back_and_can_be_recorded(tool, service):
    with running(tool, service) as process:
        before = belongings(process.pid)[0]
        with attached(tool, process.pid):
            tell(process, "worker")
            (child,) = {pid for pid, name in tool.processes().items() if name == "service"} - {
                process.pid
            }
            assert belongings(child)[2]
        assert belongings(child) == (before, [str(child)], [])
        attach_briefly(tool, child)


def child_of(pid):
    return int(proc(pid, f"task/{pid}/children"))


@BOTH_WAYS
def test_children_that_exist_already_are_recorded(tool, service, packing):
    with running(tool, service) as process:
        tell(process, "worker")
        with attached(tool, process.pid, *packing) as record:
            os.kill(child_of(process.pid), signal.SIGUSR1)
            assert process.stdout.readline() == "done\n"
        assert leaks(tool) == [70010] and "none lost" in record.result.stderr


def test_a_child_that_cannot_be_recorded_is_named(tool, service, build):
    static = build_service(build, flags=("-static",))
    with running(tool, "bash", "-c", f"{static}; :") as process:
        said = attach_briefly(tool, process.pid)
        assert "statically linked" in said and "none lost" not in said


@pytest.mark.parametrize("form", ["{},{}", "{} --pid {}", "{0},{1},{0}"])
def test_several_processes_at_once(tool, service, form):
    with running(tool, service) as first, running(tool, service) as second:
        with attached(tool, *form.format(first.pid, second.pid).split()):
            tell(first, "leak 70001")
            tell(second, "leak 70002")
        assert leaks(tool) == [70001, 70002]
        assert not has_tracer(first.pid, "liblttng-ust.so")


@pytest.mark.parametrize("has_lttng", [False, True])
def test_every_source_at_once(tool, build, service, has_lttng):
    program = build.traced("record/service.c") if has_lttng else service
    options = ("--cpu", "--waits", "--sample=1K", "-e", "test:*")
    with running(tool, program) as process:
        for _ in range(2):
            with attached(tool, process.pid, *options) as record:
                tell(process, "spin", "nap", "mark 1", "leak 70001")
            assert "none lost" in record.result.stderr
            for measure, function, least in [
                ("cpu", "spin", 50e6),
                ("wait", "nap", 50e6),
                ("bytes", "leak", 70001),
            ]:
                by = (f"--by={measure}", f"--focus={function}", "--format=json")
                assert json.loads(tool.run("report", tool.trace, *by).stdout)["value"] >= least
            assert len(Recording(tool.trace).named("test:mark")) == has_lttng
        finish(process, 7)


def test_an_exec_that_loses_the_tracer_is_a_gap(tool, service, build):
    static = build_service(build, flags=("-static",))
    with running(tool, service) as process:
        with attached(tool, process.pid) as record:
            print("exec", static, file=process.stdin, flush=True)
            await_ready(process)
        assert "has not loaded the tracer" in record.result.stderr
        assert "none lost" not in record.result.stderr
        finish(process, 7)


def test_each_attach_may_record_in_another_way(tool, service):
    with running(tool, service) as process:
        for size, options, sign in [
            (70001, ("--depth", "1"), "leak at"),
            (70002, ("--sample", "1K"), "lttng_ust_callstack_sample:alloc"),
            (70003, ("--stacks", "names"), "__libc_start_main"),
            (70004, ("--snapshot", "--sample", "1K"), "leak at"),
            (70005, ("--under", "leak"), "main at"),
        ]:
            with attached(tool, process.pid, *options):
                tell(process, f"leak {size}")
            seen = view_so_far(tool)
            assert sign in seen and f"= {size}" in seen and f"= {size - 1}," not in seen
            assert ("__libc_start_main" in seen) == (size != 70001)


def test_it_ends_with_the_process_and_refuses_a_second_recording(tool, service):
    with running(tool, service) as process, start_attach(tool, process.pid) as record:
        await_attached(record)
        second = tool.run("record", "-o", "second", "--pid", process.pid, status=125)
        assert "another record is recording it" in second.stderr
        assert not (tool.directory / "second").exists()
        tell(process, "leak 70001")
        finish(process, 7)
        finish(record)
    assert leaks(tool) == [70001]


@pytest.mark.parametrize(
    "work", ["compute", "sleep", "epoll", "allocate", "compute allocate load fork thread"]
)
def test_a_busy_program_notices_nothing(tool, build, work):
    with running(tool, build_watchful(build), *work.split()) as process:
        for _ in range(2):
            assert "none lost" in attach_briefly(tool, process.pid, "--sample", "64K")
        assert finish(process).stdout == "noticed nothing\n"


def test_threads_with_large_variables_of_their_own(tool, build):
    variables = build.library("record/large_variables.c")
    env = {"LD_PRELOAD": str(variables)}
    with running(tool, build_watchful(build), "sleep", "epoll", env=env) as process:
        assert "none lost" in attach_briefly(tool, process.pid)
        assert finish(process).stdout == "noticed nothing\n"


@pytest.mark.parametrize("inside", ["loader", "allocator"])
def test_it_waits_until_the_thread_is_outside(tool, service, build, inside):
    if inside == "loader":
        library = build.library("record/late_library.c", flags=("-O2", "-DHOLDS"))
        env, command = {}, f"load {library}"
    else:
        library = build.library("record/holding_allocator.c")
        env, command = {"LD_PRELOAD": str(library)}, "leak 70009"
    with running(tool, service, env=env) as process:
        tell(process, command)
        with start_attach(tool, process.pid, "--duration", "20ms") as record:
            wait_until(
                lambda: int(status(process.pid, "voluntary_ctxt_switches")) > 100,
                "record has looked many times",
            )
            assert not has_tracer(process.pid)
            tell(process, "")
            await_attached(record)
            finish(record)


@pytest.mark.timeout(60)
def test_a_signal_during_the_call_still_ends_the_wait(tool, service):
    with running(tool, service) as process:
        tell(process, "pause")
        is_sent = False
        # A call is short, so a busy machine may miss it and must try again.
        while not is_sent:
            with start_attach(tool, process.pid, "--duration", "20ms") as record:
                if is_sent := await_call(process.pid, lambda: record.poll() is not None):
                    process.send_signal(signal.SIGUSR1)
                finish(record)
        assert process.stdout.readline() == "done\n"


@pytest.mark.timeout(60)
@pytest.mark.parametrize("work", ["compute", "epoll"])
def test_the_process_outlives_a_record_that_is_killed_inside_it(tool, build, work):
    with running(tool, build_watchful(build), work) as process:
        for _ in range(2):
            kill_record_inside(tool, process.pid)
        attach_briefly(tool, process.pid)
        assert finish(process).stdout == "noticed nothing\n"


def test_the_process_is_not_blocked_by_a_killed_record(tool, build):
    with running(tool, build_watchful(build), "allocate", "sleep") as process:
        with start_attach(
            tool, process.pid, "--buffer-size", "128K", "--max-size", "50M"
        ) as record:
            await_attached(record)
            record.kill()
        wait_until(lambda: list(tool.processes()) == [process.pid], "the rest has ended")
        assert finish(process).stdout == "noticed nothing\n"


def test_a_command_can_be_recorded_again_after_its_duration(tool, service):
    with tool.start("record", "-o", "first", "--duration", "0.5", "--", service) as first:
        pid = await_ready(first)
        assert "--duration is over" in first.stderr.readline()
        with attached(tool, pid):
            tell(first, "leak 70001")
        finish(first, 7)
    assert leaks(tool) == [70001]


@pytest.mark.parametrize("how", ["preloaded", "linked"])
def test_a_process_that_has_lttng_already_keeps_its_own_session(tool, build, daemon, how):
    program = build.traced("record/service.c")
    preload = [PRELOAD] if how == "preloaded" else []
    session = daemon.start(events="lttng_ust_libc:malloc,test:*")
    pipes = {name: tool.options()[name] for name in ("stdin", "stdout", "stderr", "text")}
    with daemon.spawn([program], preload=preload, **pipes) as process:
        await_ready(process)
        for size in (70001, 70002):
            with attached(tool, process.pid) as record:
                tell(process, f"leak {size}", f"mark {size}")
            assert "none lost" in record.result.stderr
            recording = Recording(tool.trace)
            assert recording.functions(recording.allocation(size), 1) == ["leak"]
            assert [mark["number"] for mark in recording.named("test:mark")] == [size]
        tell(process, "leak 70003", "mark 70003")
        finish(process, 7)
    events = session.events()
    sizes = [event["size"] for event in events if event.fields.get("size", 0) // 10 == 7000]
    assert sizes == ([70001, 70002, 70003] if preload else [])
    assert [e["number"] for e in events if e.name == "test:mark"] == [70001, 70002, 70003]
    assert not any(name.startswith("_app_") for event in events for name in event.fields)


@pytest.mark.parametrize(
    "options, command, cause",
    [
        ({"flags": ("-static",)}, "leak 1", "statically linked"),
        ({"flags": ("-fsanitize=address",)}, "leak 1", "sanitizer"),
        ({}, "filter", "seccomp filter"),
    ],
)
def test_a_process_that_cannot_take_it_is_not_touched(tool, build, options, command, cause):
    with running(tool, build_service(build, **options)) as process:
        tell(process, command)
        wait_until(lambda: status(process.pid, "State") == "S", "it waits")
        switches = status(process.pid, "voluntary_ctxt_switches")
        assert cause in tool.run("record", "--pid", process.pid, status=125).stderr
        assert status(process.pid, "voluntary_ctxt_switches") == switches


@pytest.mark.parametrize("hidden", ["/dev/shm", "lib"])
def test_a_container_that_cannot_see_us_is_not_touched(tool, product, service, hidden):
    directory, cause = (product.lib, "does not have our") if hidden == "lib" else (hidden, hidden)
    script = f'mount -t tmpfs none {directory} && exec "$0"'
    with running(tool, "unshare", "-rm", "sh", "-c", script, service) as process:
        assert cause in tool.run("record", "--pid", process.pid, status=125).stderr
        assert not has_tracer(process.pid)


def test_a_program_without_glibc_is_not_touched(tool, build):
    program = build("record/without_libc.c", flags=("-O2", "-nostdlib", "-pie", "-fPIE"))
    with running(tool, program) as process:
        assert "not use glibc" in tool.run("record", "--pid", process.pid, status=125).stderr


def test_missing_rights_are_named(tool, service):
    with running(tool, service, as_ordinary_user=True) as process:
        tell(process, "hide")
        result = tool.run("record", "--pid", process.pid, status=125, as_ordinary_user=True)
        assert "sudo" in result.stderr


def test_it_records_an_ordinary_users_process(tool, service):
    with running(tool, service, as_ordinary_user=True) as process:
        for as_ordinary_user in (True, False):
            with attached(tool, process.pid, as_ordinary_user=as_ordinary_user):
                tell(process, "leak 70001")
            assert leaks(tool) == [70001]


def test_bad_requests_are_refused(tool, service):
    with running(tool, service) as process:
        for options, complaint in [
            ((2**31 - 1,), "there is no process"),
            ((process.pid, "--", "true"), "takes no command"),
            ((process.pid, "--locks"), "only if it is preloaded"),
            ((f"{process.pid},{2**31 - 1}",), "there is no process"),
            ((f"{process.pid},x",), "--pid takes"),
        ]:
            assert complaint in tool.run("record", "--pid", *options, status=125).stderr
        assert not has_tracer(process.pid)
