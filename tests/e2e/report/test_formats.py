# SPDX-License-Identifier: MIT
"""Each export, as a reader written by others sees it."""

import json
import re
import subprocess
from xml.etree import ElementTree

import pytest

from support.analysis import pprof

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
CONTROLS = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u202e]")


def pprof_stacks(text):
    stacks = {}
    for sample in re.split(r"-+\+-+\n", text)[1:-1]:
        amount, *names = sample.split()
        key = ";".join(reversed(names))
        stacks[key] = stacks.get(key, 0) + int(amount.rstrip("B"))
    return {stack: amount for stack, amount in stacks.items() if amount}


def flame_titles(tool, trace, *options):
    folded = tool.run("report", trace, "--format=folded", *options).stdout
    svg = subprocess.check_output(["perl", FLAMEGRAPH], input=folded.encode())
    return [title.text for title in ElementTree.fromstring(svg).findall(".//{*}title")]


def test_the_summary_fits_a_screen(tool, heap_trace):
    text = tool.run("report", heap_trace).stdout
    assert "in 117 allocations, 103 of them temporary; 5 more failed\n" in text
    assert re.search(r"^Peak +80077 B in 4 blocks, after ", text, re.M)
    assert re.search(r"^Leaked +3077 B in 4 blocks\n", text, re.M)
    assert re.search(r"100 allocations \(85.5%\)\n +temporaries at \S+heap_cases.c:\d+\n", text)
    assert re.search(r"3000 B \(97.5%\) in 3 blocks\n +leak_three at ", text)
    busy = tool.run("report", tool.record("sqlite3", ":memory:", "select 1")).stdout
    assert 10 < busy.count("\n") <= 36


def test_top_and_depth_limit_what_is_shown(tool, heap_trace):
    stacks = tool.report(heap_trace, "--by=bytes", "--top=2", "--depth=1")["stacks"]
    assert [(len(row["frames"]), row["end"], row["value"]) for row in stacks] == [
        (1, "cut", 70000),
        (1, "cut", 60000),
    ]


def test_flamegraph_reads_folded(tool, heap_trace):
    titles = flame_titles(tool, heap_trace, "--by=leaks")
    assert any(title.startswith("leak_three (3,000 ") for title in titles)
    assert any(title.startswith("main (3,077 ") for title in titles)


@pytest.mark.parametrize("measure", ["allocations", "leaks"])
def test_pprof_reads_every_measure(tool, heap_trace, measure):
    ask = ("-traces", f"-sample_index={measure}", *["-unit=B"] * (measure == "leaks"))
    text = re.sub(r" +event: .*\n", "", pprof(tool, heap_trace, ask=ask))
    assert pprof_stacks(text) == tool.folded(heap_trace, measure)


def test_pprof_gets_lines_and_differences(tool, version_traces):
    first, second = version_traces
    assert re.search(r"growing \S+versions.c:\d+", pprof(tool, first, ask=("-top", "-lines")))
    changes = pprof_stacks(pprof(tool, second, "--diff", first, "--by=bytes"))
    assert changes == {"main;growing": 400, "main;removed": -30}


def test_perfetto_has_tracepoints_and_heap_counters(tool, loop_trace):
    events = json.loads(tool.run("report", loop_trace, "--format=perfetto").stdout)["traceEvents"]
    starts = [event for event in events if event["name"] == "app:loop_start"]
    assert [event["args"]["turn"] for event in starts] == [0, 1, 2]
    assert all("main at " in event["args"]["callstack"] for event in starts)
    viewed = tool.view(loop_trace, "-e", "loop_start")
    assert [round(event["ts"] * 1000) for event in starts] == [e["elapsed_ns"] for e in viewed]
    sizes = [event["args"]["bytes"] for event in events if event["ph"] == "C"]
    assert max(sizes) == tool.report(loop_trace)["totals"]["peak"]


DEVTOOLS_READER = """
const [text, done] = arguments;
import("./models/trace/trace.js").then(async ({ TraceModel }) => {
  const model = TraceModel.Model.createWithAllHandlers();
  await model.parse(JSON.parse(text).traceEvents);
  const parsed = model.parsedTrace();
  const paths = (node, above) => [above + node.entry.name,
    ...node.children.flatMap((child) => paths(child, above + node.entry.name + ";"))];
  done([...(parsed.data ?? parsed).Renderer.processes.values()]
    .flatMap((process) => [...process.threads.values()])
    .flatMap((thread) => [...thread.tree.roots].flatMap((root) => paths(root, ""))));
}).catch((error) => done(String(error)));
"""


def test_chromiums_trace_reader_nests_the_slices(tool, waits_trace, browser):
    text = tool.run("report", waits_trace, "--format=perfetto").stdout
    browser.get("devtools://devtools/bundled/devtools_app.html")
    paths = browser.execute_async_script(DEVTOOLS_READER, text)
    assert paths.count("main;outer;inner") == 2 and "contender;lock wait" in paths, paths
    assert "main" + 5 * ";recurse" in paths


@pytest.mark.parametrize(
    "command",
    ["view", "view --json", "report --top=9 --by=bytes"]
    + [f"report --format={name}" for name in ("json", "folded", "perfetto", "html")],
)
def test_odd_names_reach_no_output_raw(tool, odd_trace, command):
    output = tool.run(*command.split(), odd_trace, text=False).stdout.decode("utf-8")
    assert not CONTROLS.search(output)
    assert "café" in output and "\\xff" in output and "std::vector" in output


def test_odd_names_stay_whole_frames(tool, odd_trace):
    names = [row["frames"][0]["function"] for row in tool.report(odd_trace, "--by=bytes")["stacks"]]
    assert names[3] == "first;second 12" and names[2].startswith("\x1b[31mred")
    stacks = tool.folded(odd_trace, "bytes")
    assert len(stacks) == 6 and all(stack.count(";") == 1 for stack in stacks)
    assert stacks[r"main;first\x3bsecond 12"] == 102
    assert len(flame_titles(tool, odd_trace)) == len(["all", "main", *stacks])
    top = pprof(tool, odd_trace, "--by=bytes", ask=["-top"])
    assert not CONTROLS.search(top)
    assert "first;second 12\n" in top and "std::vector<int, std::allocator<int> >::push_back" in top


def test_perfetto_shows_each_stretch_as_a_slice(tool, writer):
    for name, tid, time in [
        ("a", 100, 1),
        ("a", 101, 2),
        ("b", 100, 4),
        ("a", 100, 6),
        ("b", 101, 9),
    ]:
        writer.event(f"app:{name}", "serve main", tid=tid, time=time * 1000, turn=time)
    options = ("--format=perfetto", "--between", "a", "b", "--event=b")
    events = json.loads(tool.run("report", writer.save(), *options).stdout)["traceEvents"]
    slices = [e for e in events if e["ph"] == "X"]
    assert [(e["name"], e["tid"], e["ts"], e["dur"], e["cat"]) for e in slices] == [
        ("app:a", 100, 0, 3, "stretch"),
        ("app:a", 101, 1, 7, "stretch"),
        ("app:a", 100, 5, 3, "stretch,unended"),
    ]
    assert slices[1]["args"] == {"turn": 2, "callstack": "serve\nmain\n"}
