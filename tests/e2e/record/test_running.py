# SPDX-License-Identifier: MIT
"""Recordings that are read as they run, that end before their program, or that roll."""

import signal

import pytest

from support.daemon import wait_until
from support.recording import BOTH_WAYS, Recording, await_ready, finish, tree_size
from support.service import build_service, tell, view_so_far


@pytest.fixture(scope="session")
def service(build):
    return build_service(build)


def chunk_numbers(tool):
    return sorted(int(path.name.split("-")[-1]) for path in tool.trace.glob("archives/*"))


@BOTH_WAYS
def test_a_running_recording_shows_its_latest_events(tool, service, packing):
    with tool.start("record", "-o", tool.trace, *packing, "--", service) as record:
        await_ready(record)
        for size in (7000001, 7000002):
            tell(record, f"leak {size}")
            wait_until(lambda: f"= {size}" in view_so_far(tool), "view has the allocation", 20)
        report = tool.run("report", tool.trace, "--by", "bytes")
        assert "obey" in report.stdout
        assert "still running" in report.stdout + report.stderr
        assert "none lost" in finish(record, 7).stderr


def test_duration_ends_the_trace_and_not_the_command(tool, service):
    with tool.start("record", "-o", tool.trace, "--duration", "1.5", "--", service) as record:
        await_ready(record)
        tell(record, "leak 70001")
        assert "--duration is over" in record.stderr.readline()
        tell(record, "leak 70002", "run true")
        tool.run("report", tool.trace, "--by", "leaks", "--fail-above", "1M", status=2)
        assert '"leaks":0,' in tool.run("report", tool.trace, "--format=json").stdout
        assert "none lost while it was recorded" in finish(record, 7).stderr
    assert Recording(tool.trace).leaked_sizes(70000, 71000) == [70001]
    tool.record("--force", "--duration", "1h", "--", "true")


@BOTH_WAYS
@pytest.mark.parametrize("limit", ["--keep=4M", "--keep=1s", "--keep=1h --max-size=4M"])
def test_keep_deletes_the_oldest_chunks_and_the_rest_has_names(tool, service, limit, packing):
    with tool.start("record", "-o", tool.trace, *packing, *limit.split(), service) as record:
        await_ready(record)
        tell(record, "leak 7000001", "churn" if packing else "scatter")
        wait_until(lambda: min(chunk_numbers(tool), default=0) >= 2, "two chunks are gone")
        tell(record, "leak 7000002")
        assert "the last ones, as --keep asks" in finish(record, 7).stderr
    assert "4M" not in limit or tree_size(tool.trace) <= 4 << 20
    seen = view_so_far(tool)
    assert ("= 7000001" in seen, "= 7000002" in seen) == (False, True)
    report = tool.run("report", tool.trace, "--by", "bytes").stdout
    assert ("churn" if packing else "scatter") in report
    tool.record("--force", "--", "true")


def test_a_later_chunk_has_the_heap_of_a_process_that_has_long_been_idle(tool, service):
    options = ("--keep=1s", "--sample=1K")
    with tool.start("record", "-o", tool.trace, *options, service) as record:
        await_ready(record)
        tell(record, "leak 7000001")
        wait_until(lambda: min(chunk_numbers(tool), default=0) >= 2, "two chunks are gone")
        finish(record, 7)
    for number in chunk_numbers(tool):
        (chunk,) = tool.trace.glob(f"archives/*-{number}")
        folded = tool.run("report", chunk, "--by=live", "--focus=leak", "--format=folded").stdout
        assert folded.endswith("main;obey;leak 7000001\n")


@pytest.mark.parametrize("place", ["archives", "archives/CHUNK", "archives/CHUNK/ust"])
def test_keep_deletes_nothing_that_a_link_leads_to(tool, service, place):
    old = [f"20200101T000000+0000-20200101T000001+0000-{number}" for number in (0, 1)]
    files = [tool.directory / "mine" / name / "file" for name in old]
    for file in files:
        file.parent.mkdir(parents=True)
        file.touch()
    link = tool.trace / place.replace("CHUNK", old[0])
    with tool.start("record", "-o", tool.trace, "--keep=1s", "--", service) as record:
        await_ready(record)
        tell(record, "churn")
        wait_until(lambda: chunk_numbers(tool), "a chunk is finished")
        record.send_signal(signal.SIGSTOP)
        if place == "archives":
            link.rename(tool.directory / "moved")
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(tool.directory / "mine")
        record.send_signal(signal.SIGCONT)
        finish(record, None)
    assert all(file.exists() for file in files)


@pytest.mark.parametrize(
    "options", [(), ("--sample=64",), ("--no-compact",), ("--no-compact", "--sample=64")]
)
def test_chunks_within_one_second_each_define_their_stacks(tool, service, options):
    with tool.start("record", "-o", tool.trace, "--keep=1s", *options, "--", service) as record:
        await_ready(record)
        tell(record, "churn")
        wait_until(lambda: min(chunk_numbers(tool), default=0) >= 2, "two chunks are gone")
        finish(record, 7)
    chunks = [next(tool.trace.glob(f"archives/*-{number}")) for number in chunk_numbers(tool)]
    assert len(chunks) >= 3
    # The last may have ended before the program's next event.
    for chunk in chunks[:-1]:
        assert "churn" in tool.run("report", chunk, "--by", "bytes").stdout


@pytest.mark.parametrize(
    "options, complaint",
    [
        (("--keep", "100K"), "at least 1M or 1s"),
        (("--keep", "5"), "takes a size such as"),
        (("--keep", "1h", "--snapshot"), "cannot go with --snapshot"),
        (("--duration", "soon"), "takes a time such as"),
    ],
)
def test_bad_limits_are_refused(tool, options, complaint):
    assert complaint in tool.run("record", *options, "--", "true", status=125).stderr
