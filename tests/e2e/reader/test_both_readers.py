# SPDX-License-Identifier: MIT
"""The direct reader gives what libbabeltrace2 gives, and leaves to it what LTTng does not write."""

import os
import subprocess

import pytest

from support.random_trace import RandomTrace
from support.readers import LIBRARY_READS_CTF2, assert_alike, reading, using

FORMS = ("user", "id", "names", "modules")
SEEDS = range(int(os.environ.get("READER_SEEDS", 30)))


@pytest.mark.parametrize(
    "name",
    [*(f"format1/{form}" for form in FORMS), "format2/ordinary", "format2/compact", "ctf2/ctf18"],
)
def test_kept_traces(tool, kept, name):
    trace = kept(name)
    ours = reading(tool, trace, "direct")
    assert len(ours[0]) > 20
    assert_alike(ours, reading(tool, trace, "babeltrace2"))


@pytest.mark.parametrize("name", [*FORMS, "rotated", "snapshots"])
def test_kept_traces_in_ctf2(tool, kept, name):
    trace = kept(f"ctf2/{name}")
    if LIBRARY_READS_CTF2:
        assert_alike(reading(tool, trace, "direct"), reading(tool, trace, "babeltrace2"))
    else:
        message = tool.run("report", trace, status=2, **using("babeltrace2")).stderr
        assert "is in CTF 2" in message and "2.1 or later" in message and "ctf-1.8" in message
    findings = tool.run("doctor", trace, status=None).stdout
    assert "events have a stack, as $app.callstack:" in findings


@pytest.mark.parametrize("seed", SEEDS)
def test_made_up_traces(tool, workdir, seed):
    made = RandomTrace(seed)
    old, new = made.save(workdir / "old"), made.save(workdir / "new", as_ctf2=True)
    events, report = ours = reading(tool, old, "direct")
    assert len(events) - 1 == made.events
    codes = [warning["code"] for warning in report["warnings"]]
    assert "damaged" not in codes
    assert ("lost-events" in codes) == bool(made.lost_events)
    assert ("lost-packets" in codes) == bool(made.lost_packets)
    assert_alike(ours, reading(tool, old, "babeltrace2"))
    assert_alike(ours, reading(tool, new, "direct"))
    # babeltrace2 2.1.2 itself aborts on about a quarter of these.
    if subprocess.run(["babeltrace2", "-o", "dummy", new], capture_output=True).returncode == 0:
        assert_alike(ours, reading(tool, new, "babeltrace2"))


@pytest.mark.parametrize("options", [(), ("--snapshot",)], ids=["rotated", "snapshots"])
def test_a_session_in_parts(tool, build, daemon, options):
    session = daemon.create(*options)
    channel = ("--subbuf-size=4K", "--num-subbuf=16")
    daemon.lttng("enable-channel", "-u", "-s", session.name, *channel, "main")
    daemon.lttng("add-context", "-u", "-s", session.name, "-t", "vpid", "-t", "$app.callstack:id")
    daemon.lttng("enable-event", "-u", "-s", session.name, "-c", "main", "-a")
    session.start()
    for allocations in (20, 20, 3000):
        preload = ("liblttng-ust-libc-wrapper.so", "liblttng-ust-callstack.so")
        daemon.run([build("report/churn.c"), allocations], preload=preload)
        daemon.lttng(*(("snapshot", "record", "-s") if options else ("rotate",)), session.name)
    trace = session.finish()
    ours = reading(tool, trace, "direct")
    assert len(ours[0]) > 500
    assert_alike(ours, reading(tool, trace, "babeltrace2"))


def test_what_lttng_does_not_write_goes_to_libbabeltrace2(tool, writer):
    writer.malloc(7, 1)
    metadata = writer.save() / "metadata"
    metadata.write_text(metadata.read_text().replace("trace {", "typedef u8 byte; trace {"))
    assert tool.report(metadata.parent)["totals"]["bytes"] == 7
    refusal = tool.run("report", metadata.parent, status=2, **using("direct")).stderr
    assert "only libbabeltrace2" in refusal and "typedef u8 byte" in refusal


def test_a_misspelt_reader(tool, kept):
    result = tool.run("report", kept("format1/id"), status=2, **using("babeltrace"))
    assert "Make it direct or babeltrace2" in result.stderr


def test_a_count_of_lost_events_that_falls_is_not_counted_twice(tool, writer):
    """LTTng writes it as a packet is finished, and a handler can finish a later one first."""
    writer.malloc(10, 0x1000)
    trace = writer.save(lost_events=900, earlier_counts=[500, 100, 700, 600])
    assert reading(tool, trace, "direct")[1]["trace"]["lost_events"] == 900
    # From 2.1 the library gives each rise, and hides the counts themselves.
    assert reading(tool, trace, "babeltrace2")[1]["trace"]["lost_events"] in (900, 1400)
