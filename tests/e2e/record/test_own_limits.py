# SPDX-License-Identifier: MIT
"""The program keeps its own limits and memory, and record tells how it has ended."""

import json
import subprocess

import pytest

from support.daemon import ordinary_user
from support.recording import Recording, finish


@pytest.fixture(scope="session")
def frugal(build):
    return build("record/frugal.c", flags=("-O2", "-Wl,-z,now"))


def warnings(tool):
    report = json.loads(tool.run("report", tool.trace, "--format=json").stdout)
    return {each["code"]: each["message"] for each in report["warnings"]}


@pytest.mark.parametrize("options", [[], ["--cpu"], ["--sample=64"], ["--no-compact"]])
@pytest.mark.parametrize("as_ordinary_user", [True, False])
def test_mlockall_locks_the_programs_memory_and_not_ours(tool, frugal, options, as_ordinary_user):
    command = ["prlimit", "--memlock=8388608", "env", "MALLOC_ARENA_MAX=1", frugal, "lock"]
    alone = subprocess.check_output(command, **(ordinary_user() if as_ordinary_user else {}))
    result = tool.record(*options, *command, as_ordinary_user=as_ordinary_user).result
    # lttng-ust brings some small libraries with it.
    assert 0 <= int(result.stdout) - int(alone) < (1024 if "--no-compact" in options else 64)
    assert "none lost" in result.stderr


def test_mlockall_still_fails_where_it_would(tool, frugal):
    tool.record("prlimit", "--memlock=65536", frugal, "lock", as_ordinary_user=True, status=3)


@pytest.mark.parametrize("limit", ["-v", "-d"])
def test_a_limit_on_memory_is_told_of(tool, limit):
    said = tool.record("sh", "-c", f"ulimit {limit} 1000000").result.stderr
    assert "had a limit on its address space or data" in said and "none lost" in said
    assert "the tracer takes" in warnings(tool)["memory-limit"]
    tool.run("report", tool.trace, "--by=leaks", "--fail-above=1G")


@pytest.mark.parametrize("is_over", [False, True])
def test_running_programs_does_not_make_it_grow(tool, frugal, is_over):
    options = ["--duration=50ms"] if is_over else ["env", "-i"]
    with tool.start("record", "-o", tool.trace, *options, frugal, "grow") as record:
        assert not is_over or "--duration is over" in record.stderr.readline()
        assert finish(record, input="\n").stdout == "0\n"


def test_what_a_vforked_child_does_is_not_its_parents(tool, frugal, bare_work):
    recording = tool.record("--heap", "--waits", frugal, "vfork", bare_work, "leak=3002")
    assert "none lost" in recording.result.stderr and Recording(tool.trace).allocation(3002)
    seen = tool.run("view", tool.trace).stdout
    assert "borrower" not in seen and "usleep" not in seen


@pytest.mark.parametrize(
    "script, words, is_blamed",
    [
        ("kill -SEGV $$", ("sh (pid", "SIGSEGV"), True),
        ("kill -TERM $$", ("sh (pid", "SIGTERM"), False),
        ("sh -c 'kill -ABRT $$'; :", ("a child of", "SIGABRT"), True),
        ("ulimit -v 1000000; kill -KILL $$", ("SIGKILL", "against its limit"), True),
    ],
)
def test_a_death_by_a_signal_is_told_of(tool, script, words, is_blamed):
    said = tool.record("sh", "-c", f"ulimit -c 0; {script}", status=None).result.stderr
    for text in (said, warnings(tool)["died-of-signal"]):
        assert all(word in text for word in words) and ("may be the cause" in text) == is_blamed


def test_the_end_of_a_pipeline_is_not(tool):
    assert "signal" not in tool.record("sh", "-c", "yes | head -1").result.stderr


def test_the_limit_on_descriptors_is_as_it_was_after_lttng_has_started(tool):
    through = ("sh", "-c", 'ulimit -S -n 1024 && exec "$@"', "sh")
    said = tool.record("--no-compact", "sh", "-c", "ulimit -n; (ulimit -n)", through=through).result
    assert said.stdout == "1024\n1024\n"
