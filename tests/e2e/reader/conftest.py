# SPDX-License-Identifier: MIT
import pytest

from support.analysis import Tool
from support.ctf import TraceWriter
from support.kept_traces import unpack_kept


@pytest.fixture
def tool(product, workdir):
    return Tool(product, workdir)


@pytest.fixture
def writer(workdir):
    return TraceWriter(workdir / "written")


@pytest.fixture
def kept(workdir):
    """Gives a copy of a real trace, such as "ctf2/id", that the test may spoil."""

    def unpack(name):
        version, trace = name.split("/")
        return unpack_kept(version, workdir / version) / trace

    return unpack
