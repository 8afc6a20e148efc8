# SPDX-License-Identifier: MIT
import grp
import os

import pytest

from support.product import GLIBC
from support.service import build_service, running, tell


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "no command to record"),
        (["--haep", "true"], "Did you mean '--heap'?"),
        (["--depth", "0", "true"], "from 1 to 1024"),
        (["--stacks", "user_8", "true"], "--stacks takes"),
        (["--unwinder", "dwarf", "true"], "auto, fp or libunwind"),
        (["--buffer-size", "4X", "true"], "a size such as"),
        (["--buffer-size", "900T", "true"], "/dev/shm"),
        (["--max-size", "1", "true"], "at least 64K"),
        (["-e", "", "true"], "--event needs a value"),
        (["-e", "x" * 300, "true"], "too long"),
        (["--under", "a b(", "true"], "nm -C"),
        (["--url", "localhost", "true"], "net://HOST"),
        (["--url", "net://127.0.0.1", "-o", "x", "true"], "cannot go to -o"),
    ],
)
def test_bad_usage_runs_nothing_and_leaves_nothing(tool, arguments, message):
    assert message in tool.run("record", *arguments, status=125).stderr
    assert not list(tool.directory.iterdir()) and not tool.processes()


def test_help_version_and_suggestions(tool):
    for command in ("record", "doctor"):
        assert f"Examples:\n  lttng-callstack {command}" in tool.run(command, "--help").stdout
    assert tool.run("--version").stdout.startswith("lttng-callstack ")
    assert "Did you mean 'record'?" in tool.run("recrod", status=2).stderr


def test_options_after_the_command_are_its_own(tool):
    assert tool.record("echo", "--heap", "-o", "x").result.stdout == "--heap -o x\n"


def test_kernel_events_without_the_right(tool, work):
    if os.geteuid() and "tracing" in (grp.getgrgid(each).gr_name for each in os.getgroups()):
        pytest.skip("this user may trace the kernel")
    result = tool.record("-k", "sched_switch", work, "ready", status=125, as_ordinary_user=True)
    assert "needs the right to trace the kernel" in result.result.stderr
    assert not result.result.stdout and not tool.trace.exists()


def test_the_script_for_kernel_events(tool):
    script = tool.run("record", "--print-script", "-k", "kmem_*,sched_switch", "true").stdout
    assert "--channel=kernel 'kmem_*'\n" in script and "--channel=kernel sched_switch\n" in script
    assert "--type=callstack-user" in script


def test_attaching_is_refused_by_name_only_where_glibc_is_too_old(tool, build):
    with running(tool, build_service(build)) as process:
        said = tool.run("record", "--pid", process.pid, "--duration=20ms", status=None).stderr
        assert ("its glibc is older than 2.34" in said) == (GLIBC < (2, 34))
        tell(process, "leak 1")
