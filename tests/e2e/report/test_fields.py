# SPDX-License-Identifier: MIT
"""--field, --group-by field:NAME, --label and --key, against models of seeded traces."""

import collections
import json
import random
import re

import pytest

from support.analysis import spread
from support.ctf import TraceWriter
from support.trace import read_events

EACH = ("--between", "start", "end", "--each")
LABELLED = ("--group-by=field:job", "--label", "register", "job", "title")


class Jobs:
    """Threads of two processes run jobs, whose keys are reused under new titles."""

    def __init__(self, writer, is_keyed):
        chance = random.Random(11)
        self.runs, titles, live = [], {}, []
        running = collections.defaultdict(list)
        for address in range(16, 5000 * 16, 16):
            pid, draw, job = chance.choice((100, 200)), chance.random(), chance.randrange(4)
            who = {"pid": pid, "tid": pid + chance.randrange(2)}
            who["time"] = writer.time + 10 ** chance.randrange(1, 5)
            mine = running[who["tid"]]
            if draw < 0.02 or (pid, job) not in titles:
                titles[pid, job] = chance.choice(["plan", "sense", "act", "log", "idle"])
                writer.event("app:register", job=job, title=titles[pid, job], **who)
            elif draw < 0.17 and len(mine) < 4:
                run = collections.Counter(id=len(self.runs), job=job, at=who["time"], pid=pid)
                run["title"] = titles[pid, job]
                self.runs.append(run)
                mine.append(run)
                writer.event("app:start", "main", job=job, id=run["id"], **who)
            elif draw < 0.35 and mine:
                run = mine.pop(chance.randrange(len(mine)) if is_keyed else -1)
                run["duration"] = who["time"] - run["at"]
                writer.event("app:end", id=run["id"], **who)
            elif draw < 0.6 and live:
                freed, size, owner, runs = live.pop(chance.randrange(-min(len(live), 5), 0))
                for run in runs:
                    run["leaks"] -= size
                writer.free(freed, pid=owner, time=who["time"])
            else:
                size, name = chance.randrange(1, 999), chance.choice(["usual"] * 30 + ["rare"])
                for run in mine:
                    run.update({"allocations": 1, "bytes": size, "leaks": size, name: 1})
                    run["peak"] = max(run["peak"], run["leaks"])
                live.append((address, size, pid, list(mine)))
                writer.malloc(size, address, f"{name} main", **who)
        for run in sum(running.values(), []):
            run["duration"] = writer.time - run["at"]
        self.options = ("--key=id",) if is_keyed else ()
        self.trace = writer.save()


@pytest.fixture(scope="module", params=["nested", "overlapping"])
def jobs(shared_tool, request):
    return Jobs(TraceWriter(shared_tool.directory / request.param), request.param == "overlapping")


def figures(runs, measure):
    return len(runs), spread(r[measure] for r in runs), spread(r["duration"] for r in runs)


def figures_of(row):
    return row["count"], row["value"], row["duration_ns"]


@pytest.mark.parametrize("measure", ["allocations", "bytes", "peak", "leaks", "duration"])
def test_each_title_has_a_row(tool, jobs, measure):
    each = tool.report(jobs.trace, *EACH, *jobs.options, *LABELLED, "--by", measure)["each"]
    by_title = collections.defaultdict(list)
    for run in jobs.runs:
        by_title[run["title"]].append(run)
    assert figures_of(each) == figures(jobs.runs, measure) and len(jobs.runs) > 300
    assert {row["name"]: figures_of(row) for row in each["groups"]} == {
        title: figures(runs, measure) for title, runs in by_title.items()
    }
    for row in each["groups"]:
        assert row["allocations"] == spread(run["allocations"] for run in by_title[row["name"]])
    expected = sorted(jobs.runs, key=lambda run: (-run[measure], -run["duration"]))[:3]
    assert [(w["fields"]["id"], w["name"]) for w in each["worst"]] == [
        (run["id"], run["title"]) for run in expected
    ]
    for worst, run in zip(each["worst"], expected):
        assert sum(stack["value"] for stack in worst["stacks"]) == run[worst["measure"]]


@pytest.mark.parametrize(
    "options, passes",
    [
        (["--field=job=2"], lambda run: run["job"] == 2),
        (["--field=job = 0x2", "--field=job==3"], lambda run: run["job"] >= 2),
        (["--field=job!=2", "--field=id<100"], lambda run: run["job"] != 2 and run["id"] < 100),
        (["--field=id>99", "--field=id<=200"], lambda run: 99 < run["id"] <= 200),
        (["--field=vpid>=200"], lambda run: run["pid"] == 200),
        (['--field=job="s*"', *LABELLED], lambda run: run["title"] == "sense"),
        (["--focus=rare"], lambda run: run["rare"]),
    ],
)
def test_the_opening_event_selects_a_stretch(tool, jobs, options, passes):
    answer = tool.report(jobs.trace, *EACH[:3], *jobs.options, "--by=duration", *options)
    chosen = [run for run in jobs.runs if passes(run)]
    assert figures_of(answer["each"]) == figures(chosen, "duration")
    assert answer["value"] == sum(run["duration"] for run in chosen) and answer["sure"]


def test_a_limit_names_each_row_that_is_above_it(tool, jobs):
    worst = collections.Counter()
    for run in jobs.runs:
        worst[run["title"]] = max(worst[run["title"]], run["bytes"])
    first, second, third = worst.most_common(3)
    check = ("report", jobs.trace, *EACH, *jobs.options, *LABELLED, "--by=bytes", "--fail-above")
    text = tool.run(*check, first[1]).stdout
    count = sum(run["title"] == first[0] for run in jobs.runs)
    assert re.search(rf"^ +{count} .* {first[1]} B .*  {first[0]}$", text, re.M)
    said = tool.run(*check, third[1], status=1).stderr
    assert re.findall(r"(\w+): the worst stretch's", said) == [first[0], second[0]]


def write_version(path, base, allocations):
    """Each job's first run allocates 50 times, and its others as given."""
    writer = TraceWriter(path)
    for number, (title, count) in enumerate(allocations.items()):
        writer.event("app:register", job=base + number, title=title)
        for run in range(5):
            writer.event("app:start", job=base + number)
            for block in range(count if run else 50):
                writer.malloc(8, 16 * (1 + block + 100 * run + 1000 * number))
            writer.event("app:end")
    writer.free(0)
    return writer.save()


def test_a_comparison_says_which_row_got_worse(tool, workdir):
    before = write_version(workdir / "a", 7000, {"plan": 1, "sense": 2, "gone": 3})
    after = write_version(workdir / "b", 9000, {"sense": 6, "plan": 1})
    options = (*EACH, *LABELLED, "--by=allocations", "--diff", before)
    rows = tool.report(after, *options)["each"]["groups"]
    assert [(r["name"], r["count"], r["value"]["median"]) for r in rows] == [
        ("sense", 0, 4),
        ("plan", 0, 0),
        ("gone", -5, -3),
    ]
    assert (rows[0]["before"]["value"]["median"], rows[0]["after"]["value"]["median"]) == (2, 6)
    assert "gone (gone)" in tool.run("report", after, *options, "--fail-above=4").stdout
    said = tool.run("report", after, *options, "--fail-above=3", status=1).stderr
    assert "sense: growth in allocations: 4" in said and "plan" not in said


def test_a_stretch_may_end_in_another_thread_of_its_process(tool, writer):
    writer.event("app:start", tid=101, id="a", time=100)
    writer.event("app:start", tid=101, id="b", time=200)
    writer.event("app:end", pid=200, id="a", time=300)
    writer.malloc(5, 0x10, tid=102, time=350)
    writer.event("app:end", tid=102, id="a", time=400)
    writer.event("app:end", tid=101, id="b", time=900)
    trace = writer.save()
    answer = tool.report(trace, *EACH, "--key=id", "--by=duration")
    assert [w["value"] for w in answer["each"]["worst"]] == [700, 300] and answer["sure"]
    check = ("report", trace, *EACH, "--key=id", "--by=bytes", "--fail-above=0")
    assert "ended in another thread" in tool.run(*check, status=2).stderr
    events = json.loads(tool.run("report", trace, *EACH[:3], "--key=id", "-fperfetto").stdout)
    ends = [(e["ph"], e["id"], e["ts"]) for e in events["traceEvents"] if e["ph"] in "be"]
    assert ends == [("b", 1, 0), ("e", 1, 0.3), ("b", 2, 0.1), ("e", 2, 0.8)]


def test_stretches_that_never_end_cost_no_more_than_others(tool, writer):
    for number in range(1, 20001):
        writer.event("app:start")
        writer.malloc(1, 16 * number)
    writer.event("app:end")
    writer.free(0)
    trace = writer.save()
    assert tool.report(trace, *EACH)["each"]["value"] == spread(range(1, 20001))
    assert {"many-stretches", "unended-stretches"} <= set(tool.warnings(trace, *EACH, "--by=peak"))


@pytest.fixture
def sizes(writer):
    for number, size in enumerate((10, 10, 2048, 5000), 1):
        writer.malloc(size, 16 * number, tid=100 + number % 2)
    writer.free(16)
    return writer.save()


def test_without_stretches_each_event_has_its_own_fields(tool, sizes):
    assert tool.report(sizes, "--by=bytes", "--field=size>2K")["value"] == 5000
    assert tool.report(sizes, "--by=leaks", "--field=size=10")["value"] == 10
    assert len(tool.view(sizes, "--field=vtid=101")) == 2
    answer = tool.report(sizes, "--by=events", "--group-by=field:size")
    assert answer["group_by"] == "field:size"
    rows = {row["name"]: row["value"] for row in answer["groups"]}
    assert rows == {"10": 2, "2048": 1, "5000": 1, "[no size]": 1}


def test_the_page_selects_and_groups_by_a_field(tool, jobs, open_page):
    options = (*EACH[:3], *jobs.options, *LABELLED, "--field=job<3", "--by=bytes")
    expected = {row["name"]: row["value"] for row in tool.report(jobs.trace, *options)["groups"]}
    page = open_page(jobs.trace, *options)
    assert {row["job"]: row["bytes"] for row in page.table()} == expected and len(expected) == 5


def test_the_page_nests_stretches_as_the_report_does(tool, jobs, open_page):
    page = open_page(jobs.trace)
    page.load("from=app:start&to=app:end")
    assert page.totals()["bytes"] == tool.report(jobs.trace, *EACH[:3], "--by=bytes")["value"]


@pytest.mark.parametrize(
    "condition, count",
    [
        ("negative=-5", 1),
        ("negative<0", 1),
        ("negative>-5", 0),
        ("negative<18446744073709551615", 1),
        ("hex=0xffffffff", 1),
        ("real=0.1", 1),
        ("real>0.1", 0),
        ("endless>1e300", 1),
        ("color=red", 1),
        ("color=1", 1),
        ("color!=red", 0),
        ("list=*, *", 1),
        ("procname=loop", 1),
    ],
)
@pytest.mark.parametrize("reader", ["direct", "babeltrace2"])
def test_every_type_of_field_compares(tool, loop_trace, condition, count, reader):
    env = {"LTTNG_CALLSTACK_READER": reader}
    assert len(tool.view(loop_trace, "--event=values", "--field", condition, env=env)) == count


@pytest.mark.parametrize("reader", ["direct", "babeltrace2"])
def test_every_context_is_shown_and_selects(tool, daemon, build, reader):
    session = daemon.create().channel("user", "$app.absent:speed", events="app:*")
    daemon.lttng("add-context", "-u", "-s", session.name, "-t", "vuid", "-t", "pthread_id")
    session.start()
    daemon.run([build("report/loop.c", libs=("-llttng-ust", "-ldl"))])
    trace, env = session.finish(), {"LTTNG_CALLSTACK_READER": reader}
    truth = next(iter(read_events(trace)))
    shown = tool.view(trace, env=env)[0]["contexts"]
    names = ("vpid", "vtid", "vuid", "pthread_id", "cpu_id")
    assert [int(str(shown[name]), 0) for name in names] == [truth[name] for name in names]
    assert [name for name in shown if name not in names and "absent" not in name] == []
    assert len(shown) == 6
    line = tool.run("view", trace, env=env).stdout.splitlines()[0]
    assert f"vuid = {truth['vuid']}" in line and "vpid" not in line and "callstack" not in line
    assert tool.view(trace, f"--field=vuid={truth['vuid']}", env=env) == tool.view(trace) != []


@pytest.mark.parametrize(
    "options, status",
    [
        ("--field=size>1M", 0),
        ("--field=sise>1M", 2),
        ("--field=size=11", 2),
        ("--group-by=field:sise", 2),
        ("--label register size title", 2),
    ],
)
def test_a_mistyped_field_passes_no_limit(tool, sizes, options, status):
    tool.run("report", sizes, *options.split(), "--by=bytes", "--fail-above=1G", status=status)


@pytest.mark.parametrize(
    "options, advice",
    [
        ("--field=size", "NAME=VALUE"),
        ("--field=size>big", "Only a number"),
        ("--label a b", "three values"),
        ("--key=id", "needs --between or --resource"),
        ("--by=duration", "needs --between"),
        ("--resource a b", "needs --key"),
        ("--size=bytes", "needs --resource"),
        ("--ros2 --between a b", "its own stretches"),
    ],
)
def test_bad_usage_names_the_cure(tool, sizes, options, advice):
    assert advice in tool.run("report", sizes, *options.split(), status=2).stderr
