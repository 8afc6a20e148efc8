# SPDX-License-Identifier: MIT
import itertools
import shutil

import pytest

from support.analysis import Tool
from support.ctf import TraceWriter
from support.naming import BASE, build_id, instructions


@pytest.fixture
def tool(product, workdir):
    return Tool(product, workdir)


@pytest.fixture
def program(build, workdir):
    """A copy of tests/apps/report/naming.c's program that the test may change."""
    (workdir / "my bin").mkdir()
    return workdir / shutil.copy(build("report/naming.c"), workdir / "my bin")


@pytest.fixture
def trace_of(workdir):
    """Writes a trace with an allocation at each instruction of a program, or of one function."""
    numbers = itertools.count()

    def write(program, function=None):
        writer = TraceWriter(workdir / f"written{next(numbers)}")
        writer.process()
        writer.module(program, BASE, bytes.fromhex(build_id(program)))
        for address in instructions(program, function):
            writer.malloc(1, address, hex(BASE + address + 1))
        writer.free(0)
        return writer.save()

    return write
