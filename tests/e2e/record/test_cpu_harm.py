# SPDX-License-Identifier: MIT
"""record --cpu takes no room on a stack that may not have it, and interrupts no call."""

import json

import pytest

from support.recording import BOTH_WAYS, finish
from support.service import attach_briefly, running, with_attaching


@pytest.fixture(scope="session")
def fragile(build):
    return build("time/fragile.c", flags=("-O2", "-Wl,-z,now"))


def time_in(tool, function):
    options = ("--by=cpu", f"--focus={function}", "--format=json")
    return json.loads(tool.run("report", tool.trace, *options).stdout)["value"]


@BOTH_WAYS
@pytest.mark.parametrize("way", ["fiber", "handler", "least", "usual", "frame", "cancel"])
def test_small_stacks_are_left_alone(tool, fragile, way, packing):
    assert "none lost" in tool.record("--cpu", *packing, fragile, way).result.stderr
    if way == "fiber" or (way == "usual" and not packing):
        assert time_in(tool, "compute") > 0


@with_attaching
@pytest.mark.parametrize("way", ["fiber", "handler", "usual"])
def test_the_same_in_threads_that_were_running_already(tool, fragile, way):
    with running(tool, fragile, way, "on") as process:
        attach_briefly(tool, process.pid, "--cpu", "--duration=300ms")
        finish(process)
    assert way != "fiber" or time_in(tool, "compute") > 0


def test_io_uring_is_not_interrupted(tool, fragile):
    status = tool.run("record", "--cpu", fragile, "io_uring", status=None).returncode
    if status == 77:
        pytest.skip("this kernel does not allow io_uring")
    assert status == 0
