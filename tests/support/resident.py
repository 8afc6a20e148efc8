# SPDX-License-Identifier: MIT
"""The kernel's figures for a process, against which --by resident is checked."""

import json
from pathlib import Path

MIB = 1 << 20
LONG_AFTER = "--end=1h"


def kernels(pid, name="Rss"):
    """A line of smaps_rollup, in bytes."""
    text = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return int(text.split(f"\n{name}:")[1].split()[0]) << 10


def split(tool, *options, by="resident", trace=None):
    """The JSON report, whose parts and rows must both add up to its total."""
    command = ["report", trace or tool.trace, "--by", by, "--format=json", *options]
    answer = json.loads(tool.run(*command).stdout)
    total = answer["page_list"]["total"]
    assert sum(part or 0 for part in answer["resident"].values()) == total
    assert answer["totals"]["resident"] == total
    assert sum(row["value"] for row in answer["stacks"]) == answer["value"]
    return answer


def under(answer, function):
    """The sum of the rows that have the function in their stack."""
    rows = answer["stacks"]
    return sum(row["value"] for row in rows if function in (f["function"] for f in row["frames"]))


def cures(answer):
    return {cure["code"]: cure["bytes"] for cure in answer["page_list"]["cures"]}


def assert_explained(answer):
    assert answer["sure"] and not answer["page_list"]["unknown"], answer["warnings"]
    assert answer["resident"]["unexplained"] < answer["value"] * 0.05
