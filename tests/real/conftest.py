# SPDX-License-Identifier: MIT
import pytest

from real.comparison import Comparison
from support.recording import Tool


@pytest.fixture
def compare(product, workdir):
    tool = Tool(product.tool, workdir)
    yield Comparison(tool)
    tool.end_processes()
