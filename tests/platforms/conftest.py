# SPDX-License-Identifier: MIT
"""Each file here needs the machine of the same name in build-aux/platforms."""

import pytest

from support.analysis import Tool
from support.recording import bare_work, tool, work  # noqa: F401


@pytest.fixture
def reader(product, workdir):
    return Tool(product, workdir)
