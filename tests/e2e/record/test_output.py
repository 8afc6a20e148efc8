# SPDX-License-Identifier: MIT
"""Where the trace goes, what is never overwritten, and the limits on its size."""

import json
import os
import re
import signal
import socket

import pytest

from support.recording import (
    BOTH_WAYS,
    Recording,
    await_ready,
    count_events,
    finish,
    relay,
    tree_size,
    with_small_directory,
)


def listing(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def test_only_force_replaces_a_trace(tool, work):
    tool.record("--", work, "leak=3001")
    before = listing(tool.trace)
    assert "--force" in tool.record("--", work, status=125).result.stderr
    assert "filter" in tool.record("-f", "--filter", "size >", work, status=125).result.stderr
    tool.record("--force", "--", "./absent", status=127)
    assert listing(tool.trace) == before
    assert tool.record("--force", "--", work, "leak=3002").leaked_sizes(3000, 4000) == [3002]


def test_force_replaces_nothing_but_a_trace(tool, work):
    tool.record("--", work)
    streams = next(tool.trace.rglob("metadata")).parent
    for stranger, make, remove in [
        (tool.trace / "notes.txt", lambda path: path.write_text("mine"), os.unlink),
        (streams / "notes.txt", lambda path: path.write_text("mine"), os.unlink),
        (tool.trace / "metadata", lambda path: path.write_text("not CTF"), os.unlink),
        (tool.trace / "photos", os.mkdir, os.rmdir),
        (streams / "link", lambda path: path.symlink_to(streams / "metadata"), os.unlink),
    ]:
        make(stranger)
        before = listing(tool.trace)
        assert str(stranger) in tool.record("--force", work, status=125).result.stderr
        assert listing(tool.trace) == before
        remove(stranger)
    (tool.directory / "file").write_text("mine")
    assert "is a file" in tool.run("record", "-f", "-o", "file", work, status=125).stderr
    assert (tool.directory / "file").read_text() == "mine"


def test_a_directory_in_use_is_refused(tool, work):
    with tool.start("record", "-o", "trace", work, "ready", "wait") as first:
        await_ready(first)
        assert "another recording" in tool.run("record", "-fo", "trace", work, status=125).stderr
        finish(first)


def test_home_default_name_and_last_trace(tool, work):
    last = tool.directory / ".local/state/lttng-callstack/last-trace"
    (tool.directory / "closed").mkdir(0o700)
    tool.run("record", "--output=~/closed/new/x/", work, "leak=3001", cwd="/")
    assert last.readlink() == tool.directory / "closed/new/x"
    assert Recording(last).allocation(3001)
    tool.run("record", work, "leak=3002")
    assert last.readlink() == next(tool.directory.glob("trace-work-*"))
    assert Recording(last).allocation(3002)


def test_a_directory_that_cannot_be_written(tool, work):
    result = tool.run("record", "-o", "/usr/trace", work, status=125, as_ordinary_user=True)
    assert "cannot make the directory /usr/trace" in result.stderr


@pytest.mark.parametrize("output", ["../trace", "./../below/../trace/", "link/../trace"])
def test_a_directory_named_through_its_parent(tool, work, output):
    (tool.directory / "below").mkdir()
    (tool.directory / "other").mkdir()
    (tool.directory / "below/link").symlink_to("../other")
    tool.run("record", "-o", output, work, "leak=3001", cwd=tool.directory / "below")
    assert Recording(tool.trace).allocation(3001)


@BOTH_WAYS
def test_lossless_with_a_small_buffer(tool, work, packing):
    recording = tool.record(*packing, "--heap", "--buffer-size=32K", work, "churn=5000")
    assert "none lost" in recording.result.stderr and count_events(tool.trace)[1] == 0
    assert len(recording.allocations(29)) == 5000 and not recording.leaked_sizes(29, 30)


def test_lossy_never_blocks_and_says_what_it_lost(tool, work):
    steps = ("ready", "wait", "churn=50000", "ready", "wait")
    options = ("--no-compact", "--lossy", "--buffer-size=64K")
    with tool.start("record", "-o", "trace", *options, work, *steps) as record:
        await_ready(record)
        consumers = [pid for pid, name in tool.processes().items() if name == "lttng-consumerd"]
        os.kill(consumers[0], signal.SIGSTOP)
        print(file=record.stdin, flush=True)
        await_ready(record)
        os.kill(consumers[0], signal.SIGCONT)
        message = finish(record).stderr
    lost = int(re.search(r"(\d+) events lost \(try --buffer-size 256K", message)[1])
    recorded, gaps = count_events(tool.trace)
    assert gaps and lost > 90000 and 100000 <= lost + recorded < 101000
    assert re.search(
        rf"{lost} events.*\n.*--buffer-size", tool.run("doctor", "trace", status=1).stdout
    )


def test_max_size(tool, work):
    steps = ("leak=3001", "churn=5000000", "exit=3")
    recording = tool.record("--no-compact", "--max-size=1M", work, *steps, status=3)
    assert "reached --max-size 1M" in recording.result.stderr
    assert 900_000 < tree_size(tool.trace) <= 1 << 20
    assert recording.functions(recording.allocation(3001), 1) == ["leak"]


@BOTH_WAYS
@pytest.mark.parametrize("size", ["2M", "24M"])
def test_a_disk_that_fills_up(tool, work, size, packing):
    (tool.directory / "disk").mkdir()
    through = with_small_directory("disk", size, then="cp -r disk/trace .")
    steps = ("leak=3001", "scatter=12000000", "ready")
    result = tool.run(
        "record", "-o", "disk/trace", *packing, work, *steps, through=through, status=125
    )
    assert "ready" in result.stdout and re.search("the disk that holds .* is full", result.stderr)
    report = tool.run("report", tool.trace, "--by=allocations", "--format=json").stdout
    assert json.loads(report)["value"] > 1000


def test_a_disk_that_is_full(tool, work):
    (tool.directory / "disk").mkdir()
    through = with_small_directory("disk", "64K")
    result = tool.run("record", "-o", "disk/trace", work, "ready", through=through, status=125)
    assert "is full" in result.stderr and not result.stdout


def test_small_shared_memory(tool, work):
    through = with_small_directory("/dev/shm", f"{2 * os.sysconf('SC_NPROCESSORS_CONF')}M")
    result = tool.record("--buffer-size=16M", work, "ready", through=through, status=125).result
    assert "/dev/shm" in result.stderr and "--buffer-size" in result.stderr and not result.stdout
    assert tool.record(work, "leak=3001", through=through).allocation(3001)


@BOTH_WAYS
@pytest.mark.parametrize("ending, status", [("exit=0", 0), ("crash", 139)])
def test_a_snapshot_has_the_last_events_with_names(tool, work, ending, status, packing):
    steps = ("leak=3001", "scatter=200000", "leak=3002", ending)
    pin = ("taskset", "-c", min(os.sched_getaffinity(0)))
    recording = tool.record(
        *packing, "--snapshot", "--buffer-size=128K", *pin, work, *steps, status=status
    )
    last = recording.allocation(3002)
    assert ("_app_callstack_user" in last.fields) == bool(packing) and not recording.allocations(
        3001
    )
    assert recording.functions(last, 2) == ["leak", "main"]


@BOTH_WAYS
def test_a_snapshot_names_the_first_process_after_many_others(tool, packing):
    script = "for i in $(seq 40); do /bin/true; done; last=$(printf %3333s)"
    pin = ("taskset", "-c", min(os.sched_getaffinity(0)))
    recording = tool.record(
        *packing, "--snapshot", "--buffer-size=64K", "bash", "-c", script, through=pin
    )
    last = [each for each in recording.events if each.resolved][-1]
    assert any(module["path"].endswith("/bash") for module in last.modules)


@BOTH_WAYS
def test_sigusr1_takes_a_snapshot(tool, work, packing):
    steps = ("leak=3001", "ready", "wait", "leak=3002")
    with tool.start("record", *packing, "--snapshot", "-o", "trace", work, *steps) as record:
        await_ready(record)
        assert not tree_size(tool.trace)
        record.send_signal(signal.SIGUSR1)
        assert "wrote a snapshot" in record.stderr.readline()
        (first,) = map(Recording, tool.trace.iterdir())
        assert first.leaked_sizes(3000, 4000) == [3001]
        assert first.functions(first.allocation(3001), 1) == ["leak"]
        finish(record)
    assert len(list(tool.trace.glob("[!.]*"))) == 2
    assert tool.run("view", tool.trace).stdout.count("size = 3001,") == 1
    assert Recording(tool.trace).allocation(3002)
    tool.record(*packing, "--force", "--snapshot", "--max-size=512K", work, "scatter=500000")
    assert 50_000 < tree_size(tool.trace) <= 1 << 19


@pytest.mark.parametrize("options", [[], ["--snapshot"]])
def test_streaming_to_a_relay(tool, work, options):
    with relay(tool.directory) as url:
        result = tool.run("record", "--url", url, *options, work, "leak=3001")
        recording = Recording(tool.directory / "relay")
        assert recording.functions(recording.allocation(3001), 1) == ["leak"]
    name = re.search(rf"sent to {url} as (\S+)\. ", result.stderr)[1]
    assert list(tool.directory.glob(f"relay/*/{name}*"))


def test_a_relay_that_is_not_there(tool, work):
    with socket.socket() as control, socket.socket() as data:
        control.bind(("127.0.0.1", 0)), data.bind(("127.0.0.1", 0))
        url = f"net://127.0.0.1:{control.getsockname()[1]}:{data.getsockname()[1]}"
        result = tool.run("record", "--url", url, work, "ready", status=125)
    assert "lttng-relayd" in result.stderr and not result.stdout and not tool.processes()
