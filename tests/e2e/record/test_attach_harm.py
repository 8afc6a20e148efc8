# SPDX-License-Identifier: MIT
"""record --pid leaves a process running, whatever its threads are waiting for."""

import os
import platform
import shutil
import signal

import pytest

from support.daemon import wait_until
from support.recording import finish
from support.service import (
    attach_briefly,
    attached,
    build_service,
    build_watchful,
    running,
    tell,
    with_attaching,
)

pytestmark = with_attaching


@pytest.fixture(scope="session")
def entangled(build):
    return build("record/entangled.c", flags=("-O2", "-rdynamic"))


@pytest.fixture(scope="session")
def blocking_calloc(build):
    return {"LD_PRELOAD": str(build.library("record/call_back.c", flags=("-DIS_ALLOCATOR",)))}


@pytest.mark.parametrize("work", ["nap seteuid", "nap collect allocate", "nap small"])
def test_threads_that_wait_for_each_others_signals(tool, build, work):
    with running(tool, build_watchful(build), *work.split()) as process:
        for options in (("--sample=64K",), ("--cpu",)):
            assert "none lost" in attach_briefly(tool, process.pid, *options)
        assert finish(process).stdout == "noticed nothing\n"


@pytest.mark.parametrize("way, said", [("restarted", ""), ("interrupted", "interrupted\n")])
def test_the_borrowed_thread_answers_a_signal_and_its_own_call_fares_as_it_would(
    tool, entangled, blocking_calloc, way, said
):
    with running(tool, entangled, way, env=blocking_calloc) as process:
        assert "none lost" in attach_briefly(tool, process.pid)
        assert finish(process, 7).stdout == said


def test_it_backs_out_of_a_lock_that_is_never_released(tool, entangled, blocking_calloc):
    with running(tool, entangled, "stuck", env=blocking_calloc) as process:
        assert "It runs on" in tool.run("record", "--pid", process.pid, status=125).stderr
        assert finish(process, 7).stdout == ""


def test_a_constructor_that_waits_for_the_borrowed_threads_lock(tool, build, entangled):
    with running(tool, entangled, "constructor", build.library("record/call_back.c")) as process:
        with tool.start("record", "-o", tool.trace, "--pid", process.pid, "-d20ms") as record:
            wait_until(lambda: len(os.listdir(f"/proc/{process.pid}/task")) == 3, "ours waits")
            tell(process, "go on")
            finish(record)
        finish(process, 7)


def test_a_process_whose_main_thread_has_ended(tool, entangled):
    with running(tool, entangled, "headless") as process:
        with attached(tool, process.pid) as record:
            tell(process, "leak")
        assert "none lost" in record.result.stderr
        finish(process, 7)
    assert "leak at" in tool.run("report", tool.trace, "--by=bytes").stdout


@pytest.mark.parametrize("as_ordinary_user", [False, True])
@pytest.mark.parametrize("when", ["before", "meanwhile"])
def test_a_program_that_was_replaced_on_disk_keeps_its_names(tool, build, when, as_ordinary_user):
    program, user = shutil.copy(build_service(build), tool.directory), {
        "as_ordinary_user": as_ordinary_user
    }
    libc = shutil.copy(f"/lib/{platform.machine()}-linux-gnu/libc.so.6", tool.directory)

    def replace():
        os.unlink(libc)
        os.replace(shutil.copy("/bin/true", tool.directory), program)

    with running(tool, program, env={"LD_LIBRARY_PATH": str(tool.directory)}, **user) as process:
        if when == "before":
            replace()
        with attached(tool, process.pid, **user):
            tell(process, "leak 70001")
            if when == "meanwhile":
                replace()
                finish(process, 7)
    assert "leak at" in tool.run("report", tool.trace, "--by=bytes", **user).stdout


def test_a_death_by_a_signal_is_named(tool, build):
    with running(tool, build_service(build)) as process:
        with attached(tool, process.pid) as record:
            process.send_signal(signal.SIGSEGV)
            record.wait()
    assert "SIGSEGV" in record.result.stderr and "SIGSEGV" in tool.run("report", tool.trace).stdout
