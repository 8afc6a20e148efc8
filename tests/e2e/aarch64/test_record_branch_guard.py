# SPDX-License-Identifier: MIT
"""Rebinding writes to the segment that has libc's code, and must leave BTI on there."""

import re
from pathlib import Path

import pytest

from support.recording import await_ready, finish
from support.service import attach_briefly, build_service, running


def guarded_files(pid):
    """Whether the kernel guards each file's code."""
    text = Path(f"/proc/{pid}/smaps").read_text()
    mappings = re.findall(r"^\S+ r.x. [^\n]* (/\S+)$.*?^VmFlags:([^\n]*)", text, re.M | re.S)
    return {(Path(path).name, "bt" in flags.split()) for path, flags in mappings}


@pytest.mark.parametrize("how", ["started", "attached"])
def test_code_is_guarded_as_it_is_without_us(tool, build, how):
    service = build_service(build)
    with running(tool, service) as process:
        untraced = guarded_files(process.pid)
        if ("libc.so.6", True) not in untraced:
            pytest.skip("this processor or this libc has no BTI")
        if how == "attached":
            attach_briefly(tool, process.pid)
            traced = guarded_files(process.pid)
    if how == "started":
        with tool.start("record", "-o", tool.trace, "--", service) as record:
            traced = guarded_files(await_ready(record))
            finish(record, 7)
    names = {name for name, _ in untraced}
    assert {entry for entry in traced if entry[0] in names} == untraced
