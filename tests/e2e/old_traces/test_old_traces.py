# SPDX-License-Identifier: MIT
"""Traces that were recorded with each version of the format still open, whole."""

import itertools
import json

import pytest

from support.analysis import Tool
from support.kept_traces import KEPT_TRACES, unpack_kept

EXPECTED = {
    path.parent.name: json.loads(path.read_text()) for path in KEPT_TRACES.glob("*/expected.json")
}
TRACES = sorted((version, name) for version, traces in EXPECTED.items() for name in traces)
OWN_FILES = ("program", "plugin.so")
OWN_FUNCTIONS = ("main", "allocate_at_depth", "on_signal", "use_plugin", "plugin_allocate")


def own_frames(stack):
    """What libc's frames are called depends on the libc of the machine that reads the trace."""
    names = [frame["function"] for frame in stack["frames"]]
    own = [name for name in names if name in OWN_FUNCTIONS or name.split("+")[0] in OWN_FILES]
    runs = [(name, len(list(run))) for name, run in itertools.groupby(own)]
    words = [name if count == 1 else f"{name}*{count}" for name, count in runs]
    return " ".join(words + ["<signal>"] * ("<signal>" in names) + [stack["end"]])


def summary(tool, trace):
    report = tool.report(trace, "--by=leaks", "--ignore=ld-linux*", "--ignore=_dl_*")
    events = tool.view(trace, "--ignore=ld-linux*", "--ignore=_dl_*")
    return {
        "events": report["trace"]["events"],
        "totals": {key: report["totals"][key] for key in ("allocations", "bytes", "peak", "leaks")},
        "leaks": [f"{stack['value']} {own_frames(stack)}" for stack in report["stacks"]],
        "stacks": [f"{each['event']} {own_frames(each)}" for each in events if each["frames"]],
    }


@pytest.mark.parametrize("version, name", TRACES)
def test_an_old_trace_gives_its_expected_report(product, workdir, version, name):
    trace = unpack_kept(version, workdir) / name
    assert summary(Tool(product, workdir), trace) == EXPECTED[version][name]
