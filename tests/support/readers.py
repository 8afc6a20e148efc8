# SPDX-License-Identifier: MIT
"""Compares the direct reader with libbabeltrace2.

As a plugin of pytest's (make check-readers), it does so on whatever traces each test leaves.
"""

import json

import pytest

from support.analysis import Tool
from support.daemon import version_of

LIBRARY_READS_CTF2 = version_of("babeltrace2") >= (2, 1)


def using(reader):
    return {"env": {"LTTNG_CALLSTACK_READER": reader}}


def reading(tool, trace, reader):
    """Every event, and the report. Neither holds the trace's path."""
    how = {**using(reader), "cwd": trace}
    events = tool.run("view", ".", "--json", "--all", **how).stdout.split("\n")
    return events, json.loads(tool.run("report", ".", "--format=json", "--all", **how).stdout)


def assert_alike(ours, theirs):
    for number, (one, other) in enumerate(zip(ours[0], theirs[0])):
        assert one == other, f"event {number} differs:\n{one[:2000]}\n{other[:2000]}"
    assert len(ours[0]) == len(theirs[0])
    assert ours[1] == theirs[1]


def is_comparable(tool, trace):
    """After a corrupt event only the direct reader goes on, and a large trace takes too long."""
    files = [path for path in trace.rglob("*") if path.is_file()]
    if sum(path.stat().st_size for path in files) > 20 << 20:
        return False
    if not LIBRARY_READS_CTF2 and any(path.read_bytes()[:1] == b"\x1e" for path in files):
        return False
    result = tool.run("report", trace, "--format=json", status=None, **using("direct"))
    return result.returncode == 0 and '"damaged"' not in result.stdout


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item):
    given = item.funcargs
    traces = [session.path for session in given["daemon"].sessions] if "daemon" in given else []
    traces += given["workdir"].iterdir() if "workdir" in given else []
    traces += [value for name, value in given.items() if name.endswith("_trace")]
    for trace in traces if "product" in given else []:
        tool = Tool(given["product"], given["scratch"])
        if trace.is_dir() and is_comparable(tool, trace):
            assert_alike(reading(tool, trace, "direct"), reading(tool, trace, "babeltrace2"))
            item.user_properties.append(("compared", str(trace)))


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.stats.get("passed", [])
    count = sum(len(report.user_properties) for report in reports)
    terminalreporter.write_line(f"Both readers agree on {count} traces.")
