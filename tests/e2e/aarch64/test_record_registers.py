# SPDX-License-Identifier: MIT
"""record --pid gives a thread all of its registers back, those of SVE too."""

import pytest

from support.recording import finish
from support.service import attach_briefly, kill_record_inside, running

EACH_WORK = pytest.mark.parametrize("work", ["compute", "wait"])


@pytest.fixture(scope="session")
def every_register(build):
    sources = ("aarch64/every_register.c", "aarch64/every_register.S")
    return build(*sources, flags=("-O2", "-mbranch-protection=standard", "-Wl,-z,force-bti"))


@EACH_WORK
def test_when_record_puts_them_back(tool, every_register, work):
    with running(tool, every_register, work) as process:
        assert "none lost" in attach_briefly(tool, process.pid)
        assert finish(process).stdout == "noticed nothing\n"


@EACH_WORK
def test_when_the_thread_returns_through_its_frame(tool, every_register, work):
    with running(tool, every_register, work) as process:
        kill_record_inside(tool, process.pid)
        assert finish(process).stdout == "noticed nothing\n"
