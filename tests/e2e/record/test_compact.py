# SPDX-License-Identifier: MIT
"""Packed events give the answers that ordinary events give, and lose nothing."""

import json
import os
import re
import signal
from collections import Counter

import pytest

from support.packed import packed_events
from support.recording import BOTH_WAYS, await_ready, finish, relay, tree_size

ADDRESSES = ("in_ptr", "ptr", "out_ptr", "handle")


@pytest.fixture(scope="session")
def varied(build):
    return build.traced("record/varied.c", flags=("-O1", "-fno-optimize-sibling-calls"))


def viewed(tool, trace):
    return list(map(json.loads, tool.run("view", "--json", trace).stdout.splitlines()))


def comparable(events):
    """Numbers ids and blocks in their order, and leaves out the frees of lttng-ust's own blocks."""
    ids, births, kept = {}, {}, []
    for event in events:
        # A thread's table of thread-local storage grows with the tracer's libraries.
        if any(frame["function"] == "hook_pthread_create" for frame in event["frames"]):
            continue
        fields = dict(event["fields"])
        for name in ADDRESSES:
            if int(str(fields.get(name, 0)), 0):
                key = (event["pid"], fields[name])
                if name != "in_ptr" and not event["event"].endswith("free"):
                    births[key] = len(kept)
                is_free = event["event"].endswith("free")
                fields[name] = (
                    births.pop(key, None) if is_free or name == "in_ptr" else births.get(key)
                )
        if event["event"].endswith("free") and not event["frames"] and fields["ptr"] is None:
            continue
        who = [ids.setdefault(event[name], len(ids)) for name in ("pid", "tid")]
        # The contexts repeat the ids and names, in as far as each kind of event carries them.
        apart = ("pid", "tid", "fields", "contexts")
        rest = {k: v for k, v in event.items() if k not in apart and "_ns" not in k}
        kept.append((who, fields, rest))
    return kept


def value(tool, trace, *options):
    return json.loads(tool.run("report", trace, "-f", "json", *options).stdout)["value"]


@pytest.mark.parametrize("steps", ["mix fork mix", "plugin mix other plugin", "mix relay"])
def test_the_same_answers_as_ordinary_events(tool, build, varied, steps):
    plugins = {
        name: build.library("record/binding.c", flags=("-DPLUGIN",), name=f"lib{name}.so")
        for name in ("plugin", "other")
    }
    command = [varied, *(plugins.get(step, step) for step in steps.split())]
    traces = [tool.directory / name for name in ("events", "packed")]
    for trace, options in zip(traces, (["--no-compact"], [])):
        assert "none lost" in tool.run("record", "-o", trace, *options, *command).stderr
    ordinary, packed = (comparable(viewed(tool, trace)) for trace in traces)
    assert len(ordinary) > 3000 and len(ordinary) == len(packed)
    for first, second in zip(ordinary, packed):
        assert first == second
    others = ("--ignore", "pthread_create")
    between = ("--between", "test:mark", "test:mark")
    for options in (("--by", "peak"), ("--by", "leaks"), ("--by", "bytes", *between)):
        first, second = (
            tool.run("report", t, "-f", "folded", *options, *others).stdout for t in traces
        )
        assert first and first == second


@pytest.mark.parametrize("options", [[], ["--compact"]])
def test_less_than_two_bytes_for_each_call(tool, work, options):
    tool.record(*options, work, "churn=500000")
    assert value(tool, tool.trace, "--by", "allocations", "--focus", "churn") == 500000
    assert tree_size(tool.trace) < 2 * 1000000


def test_racing_threads_with_few_slabs(tool, work):
    said = tool.record("--buffer-size=64K", work, "threads=200000").result.stderr
    assert "none lost" in said
    assert value(tool, tool.trace, "--by", "allocations", "--focus", "churn") == 800000
    assert value(tool, tool.trace, "--by", "leaks", "--focus", "churn") == 0


def test_calls_in_signal_handlers(tool, varied):
    handled = int(tool.record(varied, "signals").result.stdout)
    lines = tool.run("view", "--depth", "1", tool.trace).stdout
    sizes = Counter(re.findall(r"malloc \{ size = (\d+)", lines))
    assert handled > 50 and (sizes["77"], sizes[str(1 << 63)]) == (300000, handled)


@pytest.mark.parametrize("ending, status", [("kill", 137), ("execv /bin/true", 0), ("_exit", 0)])
def test_the_last_calls_before_a_sudden_end(tool, build, ending, status):
    lives = build("record/lives.c", flags=("-O1",))
    steps = ("busy", "many=1000", *ending.split())
    assert "none lost" in tool.record(lives, *steps, status=status).result.stderr
    options = ("--by", "allocations", "--focus", "go_on", "--ignore", "change_process")
    assert value(tool, tool.trace, *options) == 1000


def test_a_slab_that_a_vforked_child_took_is_its_parents(tool, build):
    lives = build("record/lives.c", flags=("-O1",))
    tool.record(lives, "leak_in_vfork=3001", "leak=3002")
    calls = [event for event in viewed(tool, tool.trace) if event["event"].endswith("malloc")]
    assert [event["tid"] for event in calls] == [calls[0]["pid"]] * 2


def test_sleeping_threads_keep_no_slab_from_others(tool, build):
    lives = build("record/lives.c", flags=("-O1",))
    recording = tool.record("--buffer-size=64K", lives, "sleepers=100", "kill", status=137)
    assert "none lost" in recording.result.stderr
    assert value(tool, tool.trace, "--by", "leaks", "--focus", "doze") == 100 * 3001


def test_lossy_counts_what_it_drops(tool, bare_work):
    steps = ("ready", "wait", "churn=100000", "ready", "wait")
    options = ("--lossy", "--buffer-size=64K", "-o", tool.trace)
    with tool.start("record", *options, bare_work, *steps) as record:
        await_ready(record)
        processes = tool.processes().items()
        (packer,) = (p for p, name in processes if name == "lttng-callstack" and p != record.pid)
        os.kill(packer, signal.SIGSTOP)
        print(file=record.stdin, flush=True)
        await_ready(record)
        os.kill(packer, signal.SIGCONT)
        lost = int(re.search(r"(\d+) events lost", finish(record).stderr)[1])
    report = tool.run("report", tool.trace, "--by", "bytes", "--fail-above", "1G", status=2)
    assert f"{lost} events were lost" in report.stderr
    heap = [event for event in viewed(tool, tool.trace) if "libc:" in event["event"]]
    assert lost > 10000 and 0 <= len(heap) + lost - 200000 < 20


def test_max_size(tool, work):
    said = tool.record("--max-size=1M", work, "scatter=3000000").result.stderr
    assert "reached --max-size" in said and 300_000 < tree_size(tool.trace) <= 1 << 20
    assert value(tool, tool.trace, "--by", "allocations", "--focus", "scatter") > 20000


@BOTH_WAYS
def test_a_relay_gets_the_calls_and_the_gaps(tool, build, work, packing):
    static = build("record/plain.c", flags=("-static",))
    with relay(tool.directory) as url:
        tool.run("record", "--url", url, *packing, "sh", "-c", f"{work} leak=3001; {static}")
        gate = ("report", tool.directory / "relay", "--by", "leaks", "--focus", "leak")
        result = tool.run(*gate, "--fail-above", "1G", status=2)
    assert "3001 B" in result.stdout and "statically linked" in result.stderr


@pytest.mark.parametrize(
    "options",
    ["--filter size>1", "--under main", "--stacks names", "--print-script", "--no-compact"],
)
def test_what_contradicts_it(tool, work, options):
    result = tool.run("record", "--compact", *options.split(), work, "ready", status=125)
    assert "--compact" in result.stderr and not result.stdout


@pytest.mark.parametrize(
    "options, is_packed",
    [
        *((each, True) for each in ("--snapshot", "--keep=1h", "--mmap", "--cpu")),
        *((each, False) for each in ("--filter=size>1", "--under=main", "--stacks=user")),
    ],
)
def test_options_choose_ordinary_events_only_if_they_need_them(tool, work, options, is_packed):
    recording = tool.record("--heap", options, work, "leak=3001")
    assert bool(packed_events(tool.trace)) == is_packed
    assert recording.functions(recording.allocation(3001), 1) == ["leak"]
