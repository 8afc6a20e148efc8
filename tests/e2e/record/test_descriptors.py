# SPDX-License-Identifier: MIT
"""record --fds, against the kernel's list of descriptors and against valgrind."""

import json
import os
import re
import subprocess

import pytest

from support.recording import BOTH_WAYS
from support.service import attached, running, tell, with_attaching

ALL_STEPS = "close_each_way leak_each_kind receive go_unseen race make_children".split()


@pytest.fixture(scope="module")
def descriptors(build):
    return build("record/descriptors.c", flags=("-O1", "-fno-optimize-sibling-calls"))


def report(tool, *options):
    return json.loads(tool.run("report", tool.trace, "--format=json", *options).stdout)


def paths(answer, *lists, pid=None):
    entries = (each for name in lists for each in answer[name])
    return {each["key"]: each["path"] for each in entries if pid in (None, each["pid"])}


def own_function(entry):
    names = (f["function"] for f in entry["frames"] if "/bits/" not in f.get("file", ""))
    return next(names, None)


@BOTH_WAYS
@pytest.mark.parametrize("others", [[], ["--heap", "--waits", "--cpu"]], ids=["alone", "with more"])
def test_what_is_left_open_is_what_the_kernel_lists(tool, descriptors, packing, others):
    listed = tool.record("--fds", *packing, *others, descriptors, *ALL_STEPS).result.stdout
    answer = report(tool, "--heap=fd", "--by=leaks")
    (pid,) = {each["pid"] for each in answer["open"]}
    ours = paths(answer, "open", "inherited", pid=pid).items()
    kernels = dict(line.split(" ", 1) for line in listed.splitlines()).items()
    # With ordinary events, the kernel's list may have some of lttng-ust's too.
    assert ours <= kernels if packing else ours == kernels
    assert {own_function(row) or "unseen" for row in answer["stacks"]} == {
        "leak_each_kind",
        "receive",
        "make_children",
        "unseen",
    }
    assert (answer["value"], answer["unit"], answer["sure"]) == (23, "count", True)
    assert answer["totals"]["stray_closes"] == answer["totals"]["double_closes"] == 0


def test_descriptors_never_count_as_memory(tool, descriptors):
    tool.record("--heap", descriptors, "leak_each_kind")
    without = report(tool, "--by=leaks")["totals"]
    tool.record("--force", "--fds", "--heap", descriptors, "leak_each_kind")
    answer = report(tool, "--by=leaks")
    for measure in ("allocations", "peak", "leaks"):
        assert answer["totals"][measure] == without[measure]
    assert [heap["leaks"] for heap in answer["heaps"] if heap["heap"] == "fd"] == [20]
    assert "leaked-descriptors" in [warning["code"] for warning in answer["warnings"]]
    text = tool.run("report", tool.trace).stdout
    assert "20 never closed" in text and re.search(
        r"\d+ /dev/zero in .*, from leak_each_kind", text
    )


def test_bad_closes_have_their_stacks(tool, descriptors):
    tool.record("--fds", descriptors, "close_badly")
    for measure in ("stray-closes", "double-closes"):
        (row,) = report(tool, "--by", measure)["stacks"]
        assert (row["value"], own_function(row)) == (1, "close_badly")
    tool.run("report", tool.trace, "--by=leaks", "--fail-above=0")


def test_pclose_can_be_the_second_close(tool, descriptors):
    tool.record("--fds", descriptors, "close_pipe_twice")
    (row,) = report(tool, "--by=double-closes")["stacks"]
    assert (row["value"], own_function(row)) == (1, "close_pipe_twice")


def test_a_program_that_has_run_out_is_still_checked(tool, descriptors):
    tool.record("--fds", descriptors, "go_unseen", "exhaust")
    answer = report(tool, "--by=leaks")
    assert (answer["value"], answer["sure"]) == (47, True)


def test_a_program_that_is_killed_passes_no_limit(tool):
    tool.record("--fds", "--", "sh", "-c", "kill -9 $$", status=None)
    said = tool.run("report", tool.trace, "--by=leaks", "--fail-above=9", status=2).stderr
    assert "not checked against the kernel's list" in said


def test_lttngs_own_are_left_out(tool, work):
    tool.record("--fds", "-e", "test:*", work)
    answer = report(tool, "--by=leaks")
    assert answer["open"] == [] and list(paths(answer, "inherited")) == ["0", "1", "2"]


@pytest.mark.parametrize(
    "command",
    [
        ["bash", "-c", "exec 5</dev/null 7</dev/zero 8<&5 5<&-; read line </dev/null; true"],
        ["perl", "-e", "use POSIX; POSIX::open('/dev/zero'); opendir D, '/'; POSIX::pipe()"],
        ["sqlite3", "kept.db", "create table if not exists t(a); insert into t values(1)"],
    ],
    ids=lambda command: command[0],
)
def test_valgrind_finds_the_same(tool, command):
    options = tool.options(stdin=subprocess.DEVNULL)
    said = subprocess.run(["valgrind", "--tool=none", "--track-fds=yes", *command], **options)
    assert "FILE DESCRIPTORS" in said.stderr
    tool.record("--fds", "--", *command, stdin=subprocess.DEVNULL)
    found = re.findall(r"Open .*(?:descriptor|socket) (\d+):", said.stderr)
    assert set(paths(report(tool, "--by=leaks"), "open")) == set(found) - {"0", "1", "2"}


@with_attaching
def test_a_running_process(tool, descriptors):
    with running(tool, descriptors) as process:
        tell(process, "receive")
        for _ in range(2):
            with attached(tool, process.pid, "--fds"):
                tell(process, "close_each_way", "leak_each_kind")
            answer, directory = report(tool, "--by=live"), f"/proc/{process.pid}/fd"
            assert paths(answer, "open", "inherited", pid=process.pid) == {
                number: os.readlink(f"{directory}/{number}") for number in os.listdir(directory)
            }
            assert answer["value"] == 20
