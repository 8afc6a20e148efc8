# SPDX-License-Identifier: MIT
"""doctor says when LTTng is newer than any that has been tried."""

import os
import shutil

import pytest


@pytest.mark.parametrize(
    "version, is_noted", [("2.16.9", False), ("2.17.0-pre", True), ("3.0", True)]
)
def test_doctor_notes_a_newer_lttng(tool, workdir, version, is_noted):
    daemon, real = workdir / "lttng-sessiond", shutil.which("lttng-sessiond")
    noise = "echo 'cannot preload liba.so.2' >&2"
    daemon.write_text(
        f'#!/bin/sh\n[ $1 = --version ] && {noise} && exec echo {version}\nexec {real} "$@"\n'
    )
    daemon.chmod(0o755)
    findings = tool.run("doctor", env={"PATH": f"{workdir}:{os.environ['PATH']}"}).stdout
    assert f"is version {version}." in findings
    assert ("is newer than any" in findings) == is_noted
