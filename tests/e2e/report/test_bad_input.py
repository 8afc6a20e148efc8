# SPDX-License-Identifier: MIT
"""Whatever is wrong is said, with its cure, and the rest is still reported."""

import os
import random
import shutil
import subprocess

import pytest

from support.analysis import functions
from support.product import LIBC_WRAPPER, PROVIDER
from support.readers import using


@pytest.fixture
def copy(heap_trace, workdir):
    return shutil.copytree(heap_trace, workdir / "copy")


def largest(trace, pattern):
    return max(trace.rglob(pattern), key=lambda path: path.stat().st_size)


@pytest.mark.parametrize("command", ["view", "report"])
@pytest.mark.parametrize(
    "path, cause",
    [
        ("nowhere", "No such file"),
        ("file", "is not a directory"),
        ("empty", "holds no trace"),
        ("junk", "metadata is damaged"),
    ],
)
def test_a_path_that_is_no_trace_overwrites_nothing(tool, workdir, command, path, cause):
    (workdir / "file").write_text("precious")
    (workdir / "empty").mkdir()
    (workdir / "junk").mkdir()
    (workdir / "junk" / "metadata").write_text("not CTF")
    result = tool.run(command, path, "-o", "file", status=2)
    assert cause in result.stderr and path in result.stderr and result.stderr.count("\n") == 1
    assert (workdir / "file").read_text() == "precious"


@pytest.mark.parametrize(
    "options, advice",
    [
        ("--by=leeks", "Did you mean 'leaks'"),
        ("--by=colour", "lock-wait, time, live"),
        ("--format=htm", "Did you mean 'html'"),
        ("--fail-above=0", "needs --by"),
        ("--by=allocations --fail-above=1.5", "whole number"),
        ("--by=leaks --fail-above=-1", "takes a size"),
        ("--pid=abc", "whole number"),
        ("--top=0", "at least 1"),
        ("--begin=noon", "seconds into the trace"),
        ("--begin=2 --end=1", "later than"),
        ("--between a", "two values"),
        ("--sysroot=/nowhere", "needs a directory"),
        ("--suppressions=nowhere", "cannot read the suppressions"),
        ("--format=perfetto --diff=.", "--diff"),
        ("--diff=nowhere", "nowhere"),
        ("-o nowhere/out", "cannot write to nowhere/out"),
        ("-o /dev/full", "No space left"),
        ("second", "cannot read the trace 'second'"),
    ],
)
def test_bad_usage_names_the_cure(tool, heap_trace, options, advice):
    assert advice in tool.run("report", heap_trace, *options.split(), status=2).stderr


@pytest.mark.parametrize(
    "how, code, cure",
    [
        ({"context": None}, "no-context", "lttng add-context -u -t '$app.callstack:user'"),
        ({"context": "usr"}, "bad-context", "user, id, names or modules"),
        ({"modules": None}, "no-modules", "lttng enable-event -u 'lttng_ust_callstack:*'"),
        ({"env": {"LD_PRELOAD": LIBC_WRAPPER}}, "no-provider", "LD_PRELOAD="),
    ],
)
def test_a_session_that_lacks_something_still_gives_totals(tool, build, by_hand, how, code, cure):
    trace = by_hand(build("report/heap_cases.c"), **how)
    report = tool.report(trace)
    assert report["totals"]["peak"] >= 80077
    assert cure in {warning["code"]: warning["message"] for warning in report["warnings"]}[code]
    assert cure in tool.run("report", trace).stdout and cure in tool.run("view", trace).stderr


def test_a_channel_whose_events_never_existed_hides_no_other(tool, build, daemon):
    session = daemon.create().channel("user", events="absent:*", name="idle")
    session.channel("user", events="lttng_ust_libc:*,lttng_ust_callstack:*").start()
    daemon.run([build("report/versions.c")], preload=(LIBC_WRAPPER, PROVIDER))
    report = tool.report(session.finish())
    assert (report["totals"]["leaks"], report["warnings"]) == (194, [])


def session_without_ids(daemon, *options):
    session = daemon.create()
    where = ("-u", "-s", session.name)
    daemon.lttng("enable-channel", *where, "--subbuf-size=256K", *options, "main")
    daemon.lttng("add-context", *where, "--type=$app.callstack:user")
    daemon.lttng("enable-event", *where, "-c", "main", "lttng_ust_libc:*,lttng_ust_callstack:*")
    return session.start()


def test_without_vpid_one_process_is_fine_and_several_are_unsafe(tool, build, daemon):
    check = ("--by=leaks", "--fail-above=1M")
    session = session_without_ids(daemon)
    daemon.run([build("report/versions.c")], preload=(LIBC_WRAPPER, PROVIDER))
    trace = session.finish()
    assert tool.folded(trace, "leaks")["main;growing"] == 100
    assert tool.warnings(trace, *check) == ["no-vpid"]

    session = session_without_ids(daemon)
    for source in ("heap_cases.c", "versions.c"):
        program = build(f"report/{source}", flags=("-O2", "-no-pie"))
        daemon.run([program], preload=(LIBC_WRAPPER, PROVIDER))
    trace = session.finish()
    assert "there were several" in tool.run("report", trace, *check, status=2).stderr
    assert tool.frames(trace, 30)[0]["function"].startswith("[ambiguous]+0x")


def test_per_process_buffers_need_no_vpid(tool, build, daemon):
    session = session_without_ids(daemon, "--buffers-pid")
    for _ in range(2):
        daemon.run([build("report/versions.c")], preload=(LIBC_WRAPPER, PROVIDER))
    report = tool.report(session.finish())
    assert [(heap["process"], heap["leaks"]) for heap in report["heaps"]] == 2 * [("versions", 194)]
    assert report["warnings"] == []


def test_a_rotated_session_is_read_whole_or_by_chunk(tool, build, daemon):
    session = daemon.start("id", events="lttng_ust_libc:*,lttng_ust_callstack:*")
    command = [build("report/churn.c"), 4000, 1000]
    with daemon.spawn(command, preload=(LIBC_WRAPPER, PROVIDER), stdin=-1) as program:
        assert program.stdout.readline() == "ready\n"
        daemon.lttng("rotate", session.name)
        program.communicate("\n")
    trace = session.finish()
    whole = tool.report(trace)
    assert (whole["value"], whole["totals"]["leaks"], whole["warnings"]) == (4000, 0, [])
    last = max((trace / "archives").iterdir(), key=lambda chunk: chunk.name[-1])
    assert tool.report(last)["value"] == 2000 and "partial" in tool.warnings(last)


@pytest.mark.parametrize("keep", [10, 0.5, "zeroes"])
def test_a_trace_cut_short_is_read_as_far_as_it_goes(tool, copy, workdir, keep):
    stream = largest(copy, "stacks_*")
    content = stream.read_bytes()
    used = len(content.rstrip(b"\0"))
    kept = {10: content[:10], 0.5: content[: used // 2], "zeroes": content + bytes(5000)}
    stream.write_bytes(kept[keep])
    (workdir / "tmp").mkdir()
    report = tool.report(copy, "--all", env={"TMPDIR": str(workdir / "tmp")})
    assert "damaged" in [warning["code"] for warning in report["warnings"]]
    assert report["totals"]["events"] > 100 and (keep == 10 or report["totals"]["allocations"] > 10)
    assert not os.listdir(workdir / "tmp")
    tool.run("report", copy, "--by=leaks", "--fail-above=1G", status=2)


def test_a_stream_cut_between_packets_is_noticed(tool, copy):
    largest(copy, "packed_?").write_bytes(b"")
    assert "damaged" in tool.warnings(copy)


@pytest.mark.parametrize("as_text", [False, True], ids=["as written", "as text"])
@pytest.mark.parametrize("missing", [20, 4000, 5000])
def test_metadata_cut_short_gives_the_events_that_it_still_declares(tool, copy, missing, as_text):
    metadata = largest(copy, "metadata")
    if as_text:
        command = ["babeltrace2", "--output-format=ctf-metadata", metadata.parent]
        metadata.write_bytes(subprocess.check_output(command))
    whole = metadata.read_bytes()
    # Without its streams nothing can be read, and how much comes after them varies.
    streams_end = whole.index(b"\n};", whole.rindex(b"\nstream {")) + 4
    metadata.write_bytes(whole[: max(len(whole) - missing, min(streams_end + 20, len(whole) - 20))])
    report = tool.report(copy, timeout=60)
    assert report["warnings"][0]["code"] == "damaged"
    # A packet is read up to its first event that is not declared, and LTTng's order varies.
    assert report["trace"]["events"] > 0 or b'statedump:start"' not in metadata.read_bytes()


def test_one_unreadable_trace_does_not_hide_another(tool, copy):
    (copy / "broken").mkdir()
    (copy / "broken" / "metadata").write_bytes(largest(copy, "metadata").read_bytes()[:700])
    assert tool.report(copy)["value"] == 117 and tool.warnings(copy) == ["damaged"]


def test_corrupt_events_never_crash_the_tool(tool, writer):
    for number in range(1, 60):
        writer.event("app:note", "main", text="some text")
        writer.malloc(number, number, f"#{number} 0x{number}00000010 @{number - 1}:0:1 name ...")
        writer.realloc(number, 8, number + 1, number)
    stream = writer.save() / "channel_0"
    content = stream.read_bytes()
    chance = random.Random(2)
    for _ in range(30):
        changed = bytearray(content)
        for _ in range(4):
            changed[chance.randrange(100, len(content) - 100)] = chance.randrange(256)
        stream.write_bytes(changed)
        assert tool.report(stream.parent)["version"] == 1


@pytest.mark.parametrize("length", [b"\0\0\0\x80", b"\0\0\0\x08"], ids=["crash", "endless"])
def test_a_length_that_libbabeltrace2_cannot_survive_names_its_file(tool, writer, length):
    writer.event("app:bytes", data=b"marker")
    stream = writer.save() / "channel_0"
    stream.write_bytes(stream.read_bytes().replace(b"\6\0\0\0marker", length + b"marker"))
    assert "damaged" in tool.run("view", stream.parent).stderr
    result = tool.run("view", stream.parent, status=None, **using("babeltrace2"))
    assert "damaged" in result.stderr or (result.returncode == 2 and str(stream) in result.stderr)


def test_malformed_stacks_are_left_out_and_their_events_count(tool, writer):
    values = ["0xZZ", "main ... outer", "#12x main", "#5 @", "a  b", " ".join(2000 * ["deep"])]
    for number, value in enumerate(values, 1):
        writer.malloc(1, number, value)
    writer.malloc(10, 99, "fine main ...")
    writer.free(0)
    trace = writer.save()
    assert tool.folded(trace, "bytes") == {"[malformed stack]": 6, "[cut];main;fine": 10}
    assert tool.warnings(trace) == ["cut-stacks", "malformed-stacks"]


def test_an_id_is_its_own_stack_or_unknown(tool, writer):
    values = [7, 8, "#9 inner @8:0:1", 9, "#7 late main", "#10 other @7:1:1 ?", "#10", 11]
    for size, value in enumerate(values):
        writer.malloc(size, 1 + size, value)
    writer.free(0)
    trace = writer.save()
    late, other, unknown = (["late", "main"], "complete"), (["other", "main"], "incomplete"), []
    unknown = (unknown, "unknown")
    stacks = [(functions(e["frames"]), e["end"]) for e in tool.view(trace, "-e", "malloc")]
    assert stacks == [late, unknown, unknown, unknown, late, other, other, unknown]
    assert tool.folded(trace, "allocations")["[unknown stack]"] == 4
    assert "4 stacks are unknown" in tool.run("report", trace).stdout


def test_a_real_snapshot_of_ids_misnames_nothing(tool, build):
    options = ("--snapshot", "--stacks=id", "--buffer-size=256K")
    trace = tool.record(build("report/churn.c"), 100000, options=options)
    stacks = tool.folded(trace, "allocations")
    assert stacks and set(stacks) <= {"[unknown stack]", "main" + 9 * ";descend"}
    assert "snapshot" in tool.warnings(trace) and tool.folded(trace, "leaks") == {}


def test_a_newer_format_is_flagged(tool, writer):
    writer.process(format=4)
    writer.event("app:tick", "main")
    assert tool.warnings(writer.save()) == ["newer-format"]


def test_an_output_name_of_no_format_is_refused(tool, heap_trace, workdir):
    assert "--format" in tool.run("report", heap_trace, "-o", "x.svg", status=2).stderr
    assert not (workdir / "x.svg").exists()
    for options in (["x.log"], ["x"], ["run.1"], ["x.svg", "--format=text"]):
        tool.run("report", heap_trace, "-o", *options)
        assert (workdir / options[0]).read_text().startswith("Trace")
