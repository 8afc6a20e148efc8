# SPDX-License-Identifier: MIT
"""The tutorial's hunt, in Debian 12's nm."""

import subprocess

import pytest

from e2e.docs.test_pages import REAL_HUNT, reader  # noqa: F401
from support.product import SOURCE
from support.transcript import commands_in


def test_the_hunt(reader):  # noqa: F811
    if " 2.40" not in subprocess.check_output(["nm", "--version"], text=True):
        pytest.skip("the fault is in binutils 2.40")
    reader.follow(commands_in((SOURCE / "doc/tutorial.md").read_text().split(REAL_HUNT)[1]))
