# SPDX-License-Identifier: MIT
"""--resource: a pair of tracepoints as a heap."""

import collections
import random

import pytest

from support.ctf import TraceWriter

PAIR = ("--resource", "buffer_new", "buffer_free", "--key=id")


class Buffers:
    """Two processes use the same few keys, 0 among them, and get some closes wrong."""

    def __init__(self, writer):
        chance = random.Random(5)
        self.open, closed = {}, {}
        self.stray, self.double = collections.Counter(), collections.Counter()
        self.peak = collections.Counter()
        for step in range(1, 3000):
            pid, key, name = chance.choice((100, 200)), chance.randrange(60), chance.choice("abc")
            writer.malloc(7, 16 * step, pid=pid)
            if (pid, key) not in self.open and chance.random() < 0.8:
                self.open[pid, key] = name, chance.randrange(1000)
                size = self.open[pid, key][1]
                writer.event("gpu:buffer_new", f"{name} main", pid=pid, id=key, bytes=size)
                held = sum(owner == pid for owner, _ in self.open)
                self.peak[pid] = max(self.peak[pid], held)
                continue
            writer.event("gpu:buffer_free", f"close_{name} main", pid=pid, id=key)
            if (pid, key) in self.open:
                closed[pid, key] = self.open.pop((pid, key))[0]
            elif (pid, key) in closed:
                self.double[f"main;{closed[pid, key]}"] += 1
            else:
                self.stray[f"main;close_{name}"] += 1
        self.trace = writer.save()


@pytest.fixture(scope="module")
def buffers(shared_tool):
    return Buffers(TraceWriter(shared_tool.directory / "buffers"))


def test_leaks_are_counted_or_sized_by_the_stack_that_opened_them(tool, buffers):
    counts, sizes = collections.Counter(), collections.Counter()
    for name, size in buffers.open.values():
        counts[f"main;{name}"] += 1
        sizes[f"main;{name}"] += size
    assert tool.folded(buffers.trace, "leaks", *PAIR) == counts
    assert tool.folded(buffers.trace, "leaks", *PAIR, "--size=bytes") == sizes
    answer = tool.report(buffers.trace, *PAIR, "--by=peak")
    assert (answer["unit"], answer["value"]) == ("count", max(buffers.peak.values()))
    assert {(each["pid"], int(each["key"])) for each in answer["open"]} == set(buffers.open)
    assert tool.report(buffers.trace, *PAIR, "--size=bytes", "--by=peak")["unit"] == "bytes"


def test_bad_closes_have_their_stacks(tool, buffers):
    assert tool.folded(buffers.trace, "stray-closes", *PAIR) == buffers.stray != {}
    assert tool.folded(buffers.trace, "double-closes", *PAIR) == buffers.double != {}
    for stack in tool.report(buffers.trace, *PAIR, "--by=double-closes")["stacks"]:
        assert sum(again["count"] for again in stack["freed_by"]) == stack["value"]
    text = tool.run("report", buffers.trace, *PAIR).stdout
    assert f"{len(buffers.open)} never closed" in text and "closed again by close_" in text
    assert " B" not in text.replace("Bad", "")
    tool.run("report", buffers.trace, *PAIR, "--by=double-closes", "--fail-above=0", status=1)


def test_lifetimes_growth_and_what_is_live(tool, writer):
    for second in range(100):
        writer.event("gpu:buffer_new", "keep main", id=f"kept {second}", time=second * 10**9)
        writer.event("gpu:buffer_new", "use main", id="brief")
        writer.event("gpu:buffer_free", id="brief", time=writer.time + 500_000)
    trace = writer.save()
    rows = tool.report(trace, *PAIR, "--group-by=lifetime")["groups"]
    assert {row["name"]: row["value"] for row in rows} == {"up to 1.00 ms": 100, "never freed": 100}
    assert tool.folded(trace, "live", *PAIR, "--end=9.5") == {"main;keep": 10}
    assert tool.folded(trace, "growth", *PAIR) == {"main;keep": pytest.approx(3600, rel=0.05)}


def test_a_key_that_is_opened_twice_takes_two_closes(tool, writer):
    for name in ("new", "new", "free", "new", "new", "free", "free"):
        writer.event(f"gpu:buffer_{name}", "main", id=1)
    totals = tool.report(writer.save(), *PAIR)["totals"]
    assert (totals["leaks"], totals["peak"], totals["double_closes"]) == (1, 3, 0)


@pytest.mark.parametrize(
    "options",
    [
        "--resource buffer_nwe buffer_free --key=id",
        "--resource buffer_new buffer_fre --key=id",
        "--resource buffer_new buffer_free --key=di",
        "--resource buffer_new buffer_free --key=id --size=btyes",
    ],
)
def test_a_mistyped_name_passes_no_limit(tool, buffers, options):
    check = ("report", buffers.trace, "--by=leaks", "--fail-above=1000000")
    tool.run(*check, *PAIR)
    tool.run(*check, *options.split(), status=2)


def test_the_page_counts_them(buffers, open_page):
    page = open_page(buffers.trace, *PAIR)
    assert page.totals()["leaks"] == len(buffers.open)
    assert page.find("button[name=leaks] b").text == str(len(buffers.open))
