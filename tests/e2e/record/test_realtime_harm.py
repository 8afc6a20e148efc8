# SPDX-License-Identifier: MIT
"""--realtime and --faults leave the program as it is, and know every function of libc's."""

import bisect
import json
import re
import subprocess

import pytest

from support.product import SOURCE
from support.realtime import build_cycles
from support.recording import await_ready, finish
from support.service import attached, running, with_attaching

# These enter the kernel only to end the process, or only when a listed function has come first.
ENTER_ONLY_LATER = re.compile(
    r"_exit|_Exit|abort|pthread_(rwlock_unlock|mutex_unlock|\w+_destroy|mutex_init|exit)"
    r"|clock_getres|getcpu|sched_getcpu|time|gettimeofday"
)


def report(tool, *options):
    return json.loads(tool.run("report", tool.trace, "--format=json", *options).stdout)


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_every_function_of_libc_with_a_system_call_is_listed():
    libc = re.search(r"/\S*libc\.so\.6", output_of("ldd", "/bin/sh"))[0]
    code = output_of("objdump", "-d", "--no-show-raw-insn", libc)
    calls = [int(at, 16) for at in re.findall(r"^ *(\w+):\t(?:syscall|svc)\b", code, re.M)]
    entering = set()
    for line in output_of("nm", "-DS", "--defined-only", libc).splitlines():
        if found := re.fullmatch(r"(\w+) (\w+) [TW] (?!__)(\w+)@@GLIBC_2.*", line):
            start = int(found[1], 16)
            if bisect.bisect(calls, start + int(found[2], 16) - 1) > bisect.bisect_left(
                calls, start
            ):
                entering.add(found[3])
    lists = SOURCE / "src/recorder/hooks/time/realtime/unsafe_functions.h"
    unlisted = entering - set(re.findall(r"\w+", lists.read_text()))
    assert len(entering) > 100
    assert [name for name in unlisted if not ENTER_ONLY_LATER.fullmatch(name)] == []


@pytest.mark.parametrize("way", ["fiber", "handler", "least", "usual", "frame", "cancel"])
def test_small_stacks_are_left_alone(tool, build, way):
    fragile = build("time/fragile.c", flags=("-O2", "-Wl,-z,now"))
    assert "none lost" in tool.record("--faults", fragile, way).result.stderr


def test_a_shell_and_its_children_run_as_usual(tool):
    """They fork, vfork, exec, fail to exec, dlopen, and call variadic functions."""
    script = (
        "seq 3 | sort -r; /nonexistent 2>/dev/null; printf '%.2f\\n' 1.5; iconv -t UTF-7 </dev/null"
    )
    result = tool.record("--realtime", "--cpu", "sh", "-c", script).result
    assert (result.stdout, "none lost" in result.stderr) == ("3\n2\n1\n1.50\n", True)
    assert "unchecked" not in [each["code"] for each in report(tool, "--by=faults")["warnings"]]


@with_attaching
def test_a_running_process_gets_the_same_verdict(tool, build):
    ways = ("await", "clean", "locks", "touches", "await", "touches_more")
    with running(tool, build_cycles(build), *ways) as process:
        with attached(tool, process.pid, "--realtime"):
            process.stdin.write("\n")
            process.stdin.flush()
            await_ready(process)
        finish(process, input="\n")
    rows = report(tool, "--by=violations", "--focus=locks", "--focus=touches")["stacks"]
    found = {(row["frames"][0]["function"], row["kind"]): row["value"] for row in rows}
    assert found == {("locks", "lock"): 1, ("touches", "minor fault"): 256}
