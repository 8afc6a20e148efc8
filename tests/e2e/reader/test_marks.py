# SPDX-License-Identifier: MIT
"""What is known to be missing from a trace is said, by whatever directory the trace is named."""

import fcntl
import os
import shutil

import pytest

from support.daemon import ordinary_user

GATE = ("--by=leaks", "--fail-above=1G")
NAMES = pytest.mark.parametrize("name", ["..", ".", "ust", "ust/uid/0/64-bit"])


def refusal(tool, path, **how):
    return tool.run("report", path, *GATE, status=2, **how).stderr


@pytest.fixture
def trace(kept, workdir):
    (workdir / "parent").mkdir()
    return kept("format1/id").rename(workdir / "parent" / "trace")


@NAMES
def test_a_released_trace_has_no_marks_and_is_sure(tool, trace, name):
    tool.run("report", trace / name, *GATE)


@NAMES
def test_a_gap(tool, trace, name):
    (trace / ".incomplete").write_text("the disk was full\tMake room.\r\n")
    message = refusal(tool, trace / name)
    assert "the disk was full" in message and "Make room." in message


@NAMES
def test_an_unfinished_trace(tool, trace, name):
    (trace / ".unfinished").touch()
    assert "killed" in refusal(tool, trace / name)
    directory = os.open(trace, os.O_RDONLY)
    fcntl.flock(directory, fcntl.LOCK_EX)
    assert "still" in refusal(tool, trace / name)
    os.close(directory)


@NAMES
def test_a_file_that_record_listed_is_gone(tool, trace, name):
    stream = trace / "ust/uid/0/64-bit/frees_0"
    (trace / ".contents").write_text(f"{stream.stat().st_size} {stream.relative_to(trace)}\n")
    tool.run("report", trace / name, *GATE)
    stream.unlink()
    assert str(stream) in refusal(tool, trace / name)


def test_a_mark_beside_a_trace_is_not_its_own(tool, trace):
    (trace.parent / ".incomplete").write_text("another trace's trouble\n")
    tool.run("report", trace, *GATE)


@pytest.mark.parametrize("name", ["channel0_0", "metadata"])
def test_an_index_shows_what_a_session_by_hand_lacks(tool, kept, name):
    trace = kept("ctf2/rotated")
    gone = min(trace.rglob(name))
    gone.unlink()
    assert str(gone) in refusal(tool, trace)


@pytest.mark.parametrize(
    "closed, name", [(".", "."), (".", "ust"), ("ust", "."), ("ust/uid/0/64-bit/metadata", ".")]
)
def test_a_trace_that_we_may_not_open(tool, trace, closed, name):
    for path in trace.rglob("*"):
        path.chmod(0o755)
    mode = 0o770 if os.geteuid() == 0 else 0o070
    (trace / closed).chmod(mode)
    message = refusal(tool, trace / name, **ordinary_user())
    (trace / closed).chmod(0o755)
    assert f"you may not open '{trace / closed}'" in message and f"mode 0{mode:03o}" in message
    assert "chown" in message and "no traced program" not in message


def test_a_part_that_we_may_not_open(tool, trace):
    other = shutil.copytree(trace / "ust/uid/0", trace / "ust/uid/33")
    for path in trace.rglob("*"):
        path.chmod(0o755)
    other.chmod(0)
    message = refusal(tool, trace, **ordinary_user())
    other.chmod(0o755)
    assert f"you may not open '{other}'" in message
