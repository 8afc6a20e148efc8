# SPDX-License-Identifier: MIT
"""--each and --group-by, against a model of seeded traces and on real programs."""

import collections
import random
import re

import pytest

from support.analysis import spread
from support.ctf import TraceWriter

EACH = ("--between", "start", "end", "--each")
BETWEEN = ("--between", "loop_start", "loop_end")


class Service:
    """Three threads serve requests, and free each other's blocks."""

    def __init__(self, writer):
        chance = random.Random(7)
        self.requests, self.blocks, serving, live = [], [], {}, {}
        for address in range(16, 6000 * 16, 16):
            thread, draw = chance.randrange(101, 104), chance.random()
            time = writer.time + 10 ** chance.randrange(1, 6)
            request = serving.get(thread)
            if draw < 0.1 and request is None:
                serving[thread] = collections.Counter(id=len(self.requests), tid=thread, at=time)
                self.requests.append(serving[thread])
                writer.event("app:start", tid=thread, time=time, id=serving[thread]["id"])
            elif draw < 0.1:
                serving.pop(thread)["duration"] = time - request["at"]
                writer.event("app:end", tid=thread, time=time)
            elif draw < 0.5 and live:
                freed = chance.choice(list(live)[-5:])
                block = live.pop(freed)
                block["lifetime"] = time - block["at"]
                block["request"]["leaks"] -= block["size"]
                writer.free(freed, tid=thread, time=time)
            else:
                size, name = chance.randrange(2 ** chance.randrange(1, 17)), chance.choice("abc")
                request = collections.Counter() if request is None else request
                request.update(allocations=1, bytes=size, leaks=size)
                request["peak"] = max(request["peak"], request["leaks"])
                live[address] = dict(size=size, at=time, tid=thread, name=name, request=request)
                self.blocks.append(live[address])
                writer.malloc(size, address, f"{name} main", tid=thread, time=time)
        for request in serving.values():
            request["duration"] = writer.time - request["at"]
        self.trace = writer.save()


@pytest.fixture(scope="module")
def service(shared_tool):
    return Service(TraceWriter(shared_tool.directory / "service"))


@pytest.mark.parametrize("measure", ["allocations", "bytes", "peak", "leaks"])
def test_each_stretch_is_one_case(tool, service, measure):
    each = tool.report(service.trace, *EACH, "--by", measure, "--top=4")["each"]
    assert each["count"] == len(service.requests) > 200
    assert each["value"] == spread(request[measure] for request in service.requests)
    assert each["duration_ns"] == spread(request["duration"] for request in service.requests)
    expected = sorted(service.requests, key=lambda r: (-r[measure], -r["duration"]))[:4]
    assert [(w["fields"]["id"], w["tid"], w["value"], w["duration_ns"]) for w in each["worst"]] == [
        (r["id"], r["tid"], r[measure], r["duration"]) for r in expected
    ]
    for worst in each["worst"]:
        assert sum(stack["value"] for stack in worst["stacks"]) == worst["value"]


def test_a_limit_is_on_the_worst_stretch(tool, service):
    worst = max(request["bytes"] for request in service.requests)
    check = ("report", service.trace, *EACH, "--by=bytes", "--fail-above")
    tool.run(*check, worst)
    assert "the worst stretch's" in tool.run(*check, worst - 1, status=1).stderr


def test_a_stretch_leaks_neither_what_is_kept_nor_what_is_suppressed(tool, writer, workdir):
    writer.event("app:start")
    writer.malloc(4096, 0x10, "_IO_file_doallocate main")
    writer.malloc(500, 0x20, "cache main")
    writer.malloc(7, 0x30, "lose main")
    writer.event("app:end")
    writer.free(0)
    (workdir / "known").write_text("leak:cache\n")
    each = tool.report(writer.save(), *EACH, "--by=leaks", "--suppressions=known")["each"]
    assert each["value"]["max"] == 7 and len(each["worst"][0]["stacks"]) == 1


def test_no_selected_stretch_passes_no_limit(tool, writer):
    writer.event("app:start", tid=101)
    writer.event("app:end", tid=101)
    writer.malloc(5, 0x10, tid=102)
    check = ("report", writer.save(), *EACH, "--by=bytes", "--fail-above=0")
    tool.run(*check)
    assert "No stretch begins" in tool.run(*check, "--tid=102", status=2).stderr


def test_the_turns_of_a_real_loop(tool, loop_trace):
    text = tool.run("report", loop_trace, *BETWEEN, "--each", "--by=bytes").stdout
    assert "3 stretches from loop_start to loop_end" in text
    assert re.search(r"^bytes +100 B +100 B +100 B$", text, re.M)
    worst = r"^100 B in .* in loop\[\d+\]\n  { turn = (\d) }\n.*\n +in_loop at "
    assert sorted(re.findall(worst, text, re.M)) == ["0", "1", "2"]
    whole_turns = ("--between", "loop_start", "loop_start", "--each", "--by=bytes")
    each = tool.report(loop_trace, *whole_turns)["each"]
    assert (each["count"], each["value"]["median"]) == (3, 120)
    assert sorted(worst["ended"] for worst in each["worst"]) == [False, True, True]


def test_time_goes_to_the_stretch_in_which_it_passes(tool, writer):
    writer.event("lttng_ust_cyg_profile:func_entry", addr=0x1000, time=0)
    for name, time in (("start", 100), ("end", 130), ("start", 200), ("end", 270)):
        writer.event(f"app:{name}", time=time)
    each = tool.report(writer.save(), *EACH, "--by=time")["each"]
    assert [worst["value"] for worst in each["worst"]] == [70, 30]
    assert [worst["stacks"][0]["value"] for worst in each["worst"]] == [70, 30]


def groups(tool, trace, grouping, measure, *options, key="name"):
    rows = tool.report(trace, "--group-by", grouping, "--by", measure, *options)["groups"]
    return {row.get(key): row["value"] for row in rows}


def limit_above(value, first, factor):
    return first if value is None or value <= first else limit_above(value, first * factor, factor)


KEYS = {
    "thread": ("tid", lambda block: block["tid"]),
    "process": ("pid", lambda block: 100),
    "function": ("name", lambda block: block["name"]),
    "event": ("name", lambda block: "lttng_ust_libc:malloc"),
    "size": ("max", lambda block: limit_above(block["size"], 8, 2)),
    "lifetime": (
        "max",
        lambda b: limit_above(b["lifetime"], 1000, 10) if "lifetime" in b else None,
    ),
}


@pytest.mark.parametrize("grouping", KEYS)
def test_groups_agree_with_the_model(tool, service, grouping):
    key, of_block = KEYS[grouping]
    for measure in ("allocations", "bytes", "leaks")[: 2 if grouping == "lifetime" else 3]:
        expected = collections.Counter()
        for block in service.blocks:
            if measure != "leaks" or "lifetime" not in block:
                expected[of_block(block)] += 1 if measure == "allocations" else block["size"]
        assert groups(tool, service.trace, grouping, measure, key=key) == dict(expected)


def test_code_is_grouped_by_its_call_site(tool, heap_trace):
    assert groups(tool, heap_trace, "module", "peak") == {"heap_cases": 80077}
    ((path, amount),) = groups(tool, heap_trace, "file", "leaks").items()
    assert path.endswith("/heap_cases.c") and amount == 3077
    text = tool.run("report", heap_trace, "--group-by=function", "--by=leaks").stdout
    assert re.search(r"3000 B +97.5% +3 blocks +leak_three in heap_cases\n", text)
    text = tool.run("report", heap_trace, "--group-by=size").stdout
    assert re.search(r"\n +101 +86.3% +up to 8 B +#{24}\n", text)


def test_each_process_has_its_own_peak(tool, build):
    rows = tool.report(tool.record(build("report/family.c")), "--group-by=process", "--by=peak")
    assert [row["value"] for row in rows["groups"]] == [5000, 2000, 200, 30]


def test_threads_go_by_their_names_even_those_given_later(tool, build):
    trace = tool.record(build("report/named_threads.c"))
    by_name = groups(tool, trace, "thread", "bytes", "--tid=worker-*,late", key="thread")
    assert by_name == {"worker-1": 100, "worker-2 has a ": 20, "late": 3}
    assert re.search(r"\]/\d+ \(worker-1\) lttng_ust_libc:malloc", tool.run("view", trace).stdout)
    assert [each["fields"]["size"] for each in tool.view(trace, "-tlate", "-emalloc")] == [3]
    assert '"name":"late"' in tool.run("report", trace, "--format=perfetto").stdout
    tool.run("report", trace, "--tid=wroker", "--by=bytes", "--fail-above=0", status=2)


def test_groups_compare_by_name(tool, version_traces):
    first, second = version_traces
    changes = groups(tool, second, "function", "bytes", "--diff", first)
    assert changes == {"growing": 400, "removed": -30, "steady": 0}
    assert groups(tool, second, "thread", "bytes", "--diff", first) == {"versions": 370}


@pytest.mark.parametrize(
    "options, advice",
    [
        ("--each", "needs --between"),
        ("--between a b --each --format=folded", "text or json"),
        ("--group-by=threads", "Did you mean 'thread'"),
        ("--group-by=lifetime --by=leaks", "--by allocations or bytes"),
    ],
)
def test_bad_usage_names_the_cure(tool, heap_trace, options, advice):
    assert advice in tool.run("report", heap_trace, *options.split(), status=2).stderr
