# SPDX-License-Identifier: MIT
"""A board records a stripped program with the libraries alone, and this machine names its frames.

CALLSTACK_WORKSTATION_TOOL is the lttng-callstack of a build for this machine.
"""

import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from support.analysis import Tool
from support.naming import assert_named, assert_offsets, expected, places
from support.product import PRELOAD
from support.target import TARGET


@pytest.fixture
def tool(workdir):
    return Tool(SimpleNamespace(tool=os.environ["CALLSTACK_WORKSTATION_TOOL"]), workdir)


def objcopy(*arguments):
    subprocess.run([f"{TARGET.triplet}-objcopy", *arguments], check=True)


@pytest.mark.parametrize("form", ["id", "user"])
def test_frames_are_named_from_the_originals_or_from_debug_files(
    tool, daemon, build, workdir, form
):
    original = build("report/naming.c", flags=("-O2", "-Wl,--build-id"))
    on_board, debug_file = workdir / "board" / original.name, workdir / "kept" / "any name"
    for path in (on_board, debug_file):
        path.parent.mkdir()
    objcopy("--strip-all", original, on_board)
    objcopy("--only-keep-debug", original, debug_file)
    session = daemon.start(form, events="*")
    daemon.run([on_board], preload=(PRELOAD,))
    trace = session.finish()
    shutil.rmtree(on_board.parent)

    board = ("--sysroot", TARGET.sysroot)
    assert_offsets(tool, trace, "missing-module", *board)
    for symbols in (original, debug_file.parent):
        options = (*board, "--symbols", symbols)
        assert_named(tool, trace, *options)
        # A call that ends its function, and an instruction that a signal interrupted.
        frames = places(tool.frames(trace, 222, *options))
        assert frames[:3] == expected("never_returns", "ends_in_call", "handler goes on")
        assert frames[4:6] == expected("faults_at_once", "main faults")
        assert tool.report(trace, *options)["sure"]
