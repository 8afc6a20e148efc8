# SPDX-License-Identifier: MIT
"""RSS, and its split by --by resident. The kernel's smaps_rollup is the oracle."""

import json
import os
import re
import signal
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from pytest import approx

from support.daemon import wait_until
from support.product import MIMALLOC
from support.recording import Tool, await_ready, finish, relay
from support.resident import LONG_AFTER, MIB, assert_explained, cures, kernels, split, under
from support.service import attached, running, with_attaching

SLACK = MIB // 2
PAGE = os.sysconf("SC_PAGE_SIZE")
EVERY_PART = "dense untouched scatter burst map file hide stack"


@pytest.fixture
def tool(product, workdir):
    made = Tool(product.tool, workdir)
    yield made
    made.end_processes()


@pytest.fixture(scope="module")
def program(build):
    return build("report/resident.c", flags=("-O1",))


def command_of(program, steps, settings=()):
    return ["env", *settings, program, *steps.split(), "last_step", "await_line"]


@contextmanager
def paused(tool, program, steps, *options, settings=(), **how):
    """Gives the pid of the recorded program once it has done its steps, and then lets it end."""
    arguments = ["-fo", tool.trace, "--max-size=100M", *options]
    with tool.start("record", *arguments, *command_of(program, steps, settings), **how) as record:
        yield await_ready(record)
        finish(record, input="\n")


def await_page_list(tool, trace=None):
    """Returns once the trace has a page list that was taken after the program's last step."""

    def has_it():
        time.sleep(0.25)
        options = ["--by=resident", LONG_AFTER, "--format=folded", "--focus=last_step"]
        return tool.run("report", trace or tool.trace, *options, status=None).stdout

    wait_until(has_it, "the trace has a page list of the idle program")


def record_steps(tool, program, steps, **how):
    """Returns the kernel's figures for the program as it rested."""
    with paused(tool, program, steps, "--resident", **how) as pid:
        await_page_list(tool)
        return {name: kernels(pid, name) for name in ("Rss", "Anonymous", "AnonHugePages", "Swap")}


@pytest.fixture(scope="module")
def every_part(product, scratch, program):
    tool = Tool(product.tool, Path(tempfile.mkdtemp(dir=scratch)))
    tool.rss = record_steps(tool, program, EVERY_PART)["Rss"]
    return tool


def test_the_parts_add_up_to_the_kernels_figure(every_part):
    answer = split(every_part, LONG_AFTER)
    assert answer["sure"] and answer["value"] == approx(every_part.rss, rel=0.01)
    expected = {"live": 17.3, "pinned": 15.5, "returnable": 35.5, "mapped": 8, "stacks": 2}
    for part, mebibytes in expected.items():
        assert answer["resident"][part] == approx(mebibytes * MIB, abs=SLACK), part


def test_memory_that_no_hook_saw_is_unexplained(every_part):
    assert split(every_part, LONG_AFTER)["resident"]["unexplained"] == approx(8 * MIB, abs=SLACK)


def test_stacks_get_only_what_they_touched(every_part):
    answer = split(every_part, LONG_AFTER)
    assert under(answer, "dense") == 16 * MIB
    assert under(answer, "map") == 8 * MIB
    assert under(answer, "untouched") <= PAGE
    files = {file["path"]: file["bytes"] for file in answer["page_list"]["files"]}
    assert files[str(every_part.directory / "mapped-file")] == 4 * MIB
    assert sum(files.values()) == answer["resident"]["files"]
    assert not any("lttng" in Path(path).name for path in files) and answer["resident"]["tracer"]


def test_pinned_names_the_small_blocks_that_hold_the_pages(every_part):
    answer = split(every_part, LONG_AFTER, by="pinned")
    assert answer["value"] == approx(answer["resident"]["pinned"], abs=SLACK / 4)
    assert answer["stacks"][0]["frames"][0]["function"] == "keep_small"
    assert under(answer, "keep_small") == approx(15 * MIB, abs=SLACK)


def test_the_text_has_the_parts_and_the_cure(every_part):
    text = every_part.run("report", every_part.trace, "--by=resident", LONG_AFTER).stdout
    assert re.search(r"^ returnable +3\d\.\d MiB", text, re.M)
    assert re.search(r"^Cure +Call malloc_trim\(0\) .* about 3\d\.\d MiB", text, re.M)


def test_the_page_draws_rss_beside_the_heap(every_part, open_page):
    page = open_page(every_part.trace, "--by=resident")
    assert [name.partition(" ")[2] for name in page.texts("#legend span")][-1] == "RSS"


def test_perfetto_has_rss_as_a_counter(every_part):
    events = json.loads(every_part.run("report", every_part.trace, "--format=perfetto").stdout)
    sizes = [each["args"]["bytes"] for each in events["traceEvents"] if each["name"] == "RSS"]
    assert max(sizes) == approx(every_part.rss, rel=0.1)


def test_a_selection_narrows_the_rows_and_not_the_parts(every_part):
    options = ["--by=resident", LONG_AFTER, "--format=json", "--focus=dense"]
    answer = json.loads(every_part.run("report", every_part.trace, *options).stdout)
    assert answer["value"] == 16 * MIB
    assert answer["resident"] == split(every_part, LONG_AFTER)["resident"]


def test_fail_above_judges_the_total(every_part):
    def judge(by, limit, *options, status):
        command = ["report", every_part.trace, "--by", by, "--fail-above", limit, *options]
        return every_part.run(*command, status=status)

    judge("resident", "150M", status=0)
    judge("resident", "80M", status=1)
    judge("pinned", "20M", LONG_AFTER, status=0)
    judge("pinned", "10M", LONG_AFTER, status=1)
    assert "No page list" in judge("resident", "150M", "--end=1us", status=2).stderr


def test_a_pack_keeps_the_page_lists(every_part, workdir):
    pack = workdir / "trace.tar.zst"
    every_part.run("pack", every_part.trace, "-o", pack)
    assert split(every_part, trace=pack)["resident"] == split(every_part)["resident"]


def test_the_events_are_as_documented(tool, program):
    events = tool.record("--resident", program, "map", "rest").everything
    start = max(n for n, event in enumerate(events) if event.name.endswith("resident:page_list"))
    regions = [event for event in events[start:] if event.name.endswith("resident:region")]
    assert sum(region["rss"] for region in regions) == events[start]["rss"]
    (call,) = [event for event in events if event.fields.get("length") == 32 * MIB]
    states = {
        event["start"] + (4 * number + place) * PAGE: byte >> 2 * place & 3
        for event in events[start:]
        if event.name.endswith("resident:pages")
        for number, byte in enumerate(event["states"])
        for place in range(4)
    }
    found = [states.get(call["ptr"] + mebibytes * MIB, 0) for mebibytes in (0, 7, 8, 23, 24)]
    assert found == [1, 1, 2, 2, 0], "written, then only read, then untouched"


def test_the_peak_and_the_end_differ_and_can_be_compared(tool, program, every_part):
    record_steps(tool, program, "dense rest free_dense cure")
    peak, end = split(tool), split(tool, LONG_AFTER)
    assert (under(peak, "dense"), under(end, "dense")) == (16 * MIB, 0)
    assert peak["value"] - end["value"] > 12 * MIB
    options = ["--by=resident", LONG_AFTER, "--diff", every_part.trace, "--format=json"]
    change = json.loads(tool.run("report", tool.trace, *options).stdout)
    assert change["value"] == end["value"] - change["base"]["page_list"]["total"] < -60 * MIB
    assert under(change, "dense") == -16 * MIB


def anonymous_after(tool, program, steps, settings):
    with running(tool, *command_of(program, steps, settings)) as process:
        return kernels(process.pid, "Anonymous")


@pytest.mark.parametrize(
    "library, steps, code",
    [
        ("", "dense burst", "malloc_trim"),
        ("", "arenas", "fewer_arenas"),
        ("libjemalloc.so.2", "dense burst", "jemalloc_decay"),
        ("libtcmalloc_minimal.so.4", "dense burst", "tcmalloc_release"),
        (MIMALLOC, "dense burst", "mimalloc_delay"),
    ],
)
def test_a_cure_gives_back_what_was_predicted(tool, program, library, steps, code):
    """The settings are those in the report's message, and the step makes the call."""
    preload = [f"LD_PRELOAD={library}"]
    record_steps(tool, program, steps, settings=preload)
    answer = split(tool, LONG_AFTER)
    assert_explained(answer)
    (cure,) = answer["page_list"]["cures"]
    named = re.findall(r"[A-Z_]+=[\w:,]*\w", cure["message"])
    before = anonymous_after(tool, program, steps, preload)
    after = anonymous_after(tool, program, f"{steps} cure", [*preload, *named])
    assert cure["code"] == code and before - after == approx(cure["bytes"], rel=0.1)


def test_forked_workers_count_their_shared_pages_once(tool, program):
    with paused(tool, program, "dense map fork_workers", "--resident") as pid:
        await_page_list(tool)
        workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        shares = sum(kernels(each, "Pss") for each in (pid, *workers))
        one_worker = kernels(workers[0])
    answer = split(tool, LONG_AFTER)
    assert_explained(answer)
    assert (
        answer["page_list"]["processes"] == 4 and answer["page_list"]["rss"] > 2 * answer["value"]
    )
    assert answer["value"] == approx(shares, abs=2 * MIB)
    for function, mebibytes in (("dense", 16), ("map", 8), ("work", 12)):
        assert under(answer, function) == approx(mebibytes * MIB, rel=0.01)
    alone = split(tool, LONG_AFTER, "--pid", workers[0])
    assert alone["value"] == approx(one_worker, rel=0.01) and under(alone, "dense") == 16 * MIB


def test_a_child_keeps_the_blocks_that_its_parent_frees(tool, program):
    record_steps(tool, program, "dense leave_to_child")
    answer = split(tool, LONG_AFTER)
    assert under(answer, "dense") == 16 * MIB and not cures(answer)


def test_huge_and_swapped_pages_count_as_the_kernel_counts_them(tool, program):
    kernel = record_steps(tool, program, "huge page_out")
    answer = split(tool, LONG_AFTER)
    assert_explained(answer)
    assert answer["page_list"]["huge"] == kernel["AnonHugePages"]
    assert answer["page_list"]["swapped"] == kernel["Swap"]
    assert under(answer, "page_out") == approx(16 * MIB - kernel["Swap"], abs=SLACK)
    assert under(answer, "huge") == approx(min(kernel["AnonHugePages"], 16 * MIB), abs=2 * MIB)


def test_samples_leave_the_allocators_pages_undivided(tool, program):
    with paused(tool, program, "dense burst map rest", "--resident", "--sample=64K") as pid:
        rss = kernels(pid)
    answer = split(tool, LONG_AFTER)
    assert answer["sure"] and answer["value"] == approx(rss, rel=0.02)
    assert answer["page_list"]["unknown"] == ["live", "pinned", "returnable"]
    assert answer["resident"]["pinned"] is None and answer["resident"]["mapped"] == 8 * MIB
    assert answer["resident"]["undivided"] == approx(64.5 * MIB, abs=MIB) and not cures(answer)
    result = tool.run("report", tool.trace, "--by=pinned", "--fail-above=1G", status=2)
    assert "without --sample" in result.stderr


@with_attaching
def test_an_attach_gives_the_parts_that_it_can_know(tool, program):
    steps = "burst map stack await_line dense await_line".split()
    with running(tool, program, *steps) as process:
        with attached(tool, process.pid, "--resident"):
            process.stdin.write("\n")
            process.stdin.flush()
            await_ready(process)
            rss = kernels(process.pid)
    answer = split(tool, LONG_AFTER)
    parts, page_list = answer["resident"], answer["page_list"]
    assert answer["value"] == approx(rss, rel=0.02) and under(answer, "dense") == 16 * MIB
    assert (page_list["unknown"], page_list["partial"]) == (
        ["pinned", "returnable"],
        ["live", "mapped"],
    )
    assert parts["undivided"] == approx(32.5 * MIB, abs=MIB) and not cures(answer)
    assert parts["unexplained"] == approx(8 * MIB, abs=MIB)


def test_a_snapshot_ends_with_a_page_list(tool, program):
    arguments = ["--resident", "--snapshot", "-o", tool.trace, *command_of(program, "dense")]
    with tool.start("record", *arguments) as record:
        await_ready(record)
        record.send_signal(signal.SIGUSR1)
        assert "wrote a snapshot" in record.stderr.readline()
        finish(record, input="\n")
    answer = split(tool, LONG_AFTER, trace=min(tool.trace.glob("snapshot*")))
    assert under(answer, "dense") == 16 * MIB and under(answer, "last_step")


def test_a_trace_without_its_beginning_says_what_it_lacks(tool, program):
    with paused(tool, program, "dense", "--resident", "--keep=1s") as pid:
        wait_until(
            lambda: (chunks := list(tool.trace.glob("archives/*")))
            and not any(c.name.endswith("-0") for c in chunks),
            "the first chunk is deleted",
        )
        rss = kernels(pid)
    answer = split(tool, LONG_AFTER)
    assert answer["value"] == approx(rss, rel=0.02) and not cures(answer)
    assert answer["resident"]["pinned"] is None and answer["resident"]["undivided"] > 16 * MIB


def test_a_relay_gets_the_page_lists(tool, program):
    with relay(tool.directory) as url:
        tool.run("record", "--resident", "--url", url, program, "dense", "rest")
    assert under(split(tool, trace=tool.directory / "relay"), "dense") == 16 * MIB


def test_an_ordinary_user_needs_no_privileges(tool, program):
    record_steps(tool, program, "dense", as_ordinary_user=True)
    assert_explained(split(tool, LONG_AFTER))


def test_pages_that_cannot_be_read_are_not_taken_for_none(tool, program):
    steps = ["forbid_dumps", "dense", "rest"]
    tool.run("record", "--resident", "-o", tool.trace, program, *steps, as_ordinary_user=True)
    options = ["--by=resident", LONG_AFTER, "--fail-above=1G"]
    assert "could not be opened" in tool.run("report", tool.trace, *options, status=2).stderr


def test_root_reads_a_process_that_has_changed_user(tool, program):
    record_steps(tool, program, "become_nobody dense" if os.geteuid() == 0 else "dense")
    assert under(split(tool, LONG_AFTER), "dense") == 16 * MIB


def test_rss_is_always_recorded_and_a_gap_is_pointed_out(tool, program):
    with paused(tool, program, "burst rest") as pid:
        rss = kernels(pid)
    (process,) = [
        each
        for each in json.loads(tool.run("report", tool.trace, "--format=json").stdout)["rss"]
        if each["process"] == program.name
    ]
    assert process["pid"] == pid and process["peak"] == approx(rss, rel=0.03)
    text = tool.run("report", tool.trace).stdout
    assert re.search(r"^RSS +5\d\.\d MiB .*\n +The heap explains only .*--resident", text, re.M)
    result = tool.run("report", tool.trace, "--by=resident", "--fail-above=1G", status=2)
    assert "Record with --resident" in result.stderr


def test_the_remark_names_the_report_that_explains_the_gap(tool, program):
    record_steps(tool, program, "burst rest")
    options = re.search(
        r"explains only .* See --by resident (--end \S+)\.\n", tool.run("report", tool.trace).stdout
    )
    assert split(tool, *options[1].split())["resident"]["returnable"] > 45 * MIB


def test_a_heap_that_explains_rss_gets_no_remark(tool, program):
    tool.run("record", "-o", tool.trace, program, "dense", "dense", "rest", "free_dense")
    text = tool.run("report", tool.trace).stdout
    assert "\nRSS " in text and "explains only" not in text


def test_an_idle_process_adds_nothing_to_its_trace(tool, program):
    events = tool.record("--resident", program, "rest", "rest").everything
    readings = [event for event in events if event.name.endswith("resident:size")]
    assert readings and events[-1].nanoseconds - readings[-1].nanoseconds > 10**9 / 2


def test_ordinary_events_are_refused(tool, program):
    result = tool.run("record", "--resident", "--no-compact", program, status=125)
    assert "--resident needs packed events" in result.stderr
