# SPDX-License-Identifier: MIT
"""However a real trace is cut, it gives a true beginning of its events, or one clear error."""

import json
import os
import random

import pytest

from support.readers import LIBRARY_READS_CTF2, using

CUTS = int(os.environ.get("READER_CUTS", 12))
WAYS = [("format1/id", "direct"), ("format1/id", "babeltrace2"), ("ctf2/id", "direct")]
WAYS += [("ctf2/id" if LIBRARY_READS_CTF2 else "ctf2/ctf18", "babeltrace2")]


def read(tool, trace, reader):
    """The events without their stacks, which depend on other events, and the warnings."""
    options = ("--json", "--all", "--depth=1")
    result = tool.run("view", trace, *options, status=None, timeout=60, **using(reader))
    assert result.returncode in (0, 2), result.stderr
    if result.returncode:
        assert "metadata is damaged" in result.stderr and result.stderr.count("\n") == 1
    events = map(json.loads, result.stdout.splitlines())
    return [(each["time_ns"], each["event"], each["fields"]) for each in events], result.stderr


def cuts(path, seed):
    content, chance = path.read_bytes(), random.Random(seed)
    used = len(content.rstrip(b"\0"))
    lengths = [0, 1, 36, 37, 83, 84, 88, 89, 4096, *chance.sample(range(used), CUTS)]
    for length in sorted(length for length in lengths if length < used - 2):
        path.write_bytes(content[:length])
        yield length


def is_part_of(part, whole):
    rest = iter(whole)
    return all(event in rest for event in part)


@pytest.mark.parametrize("name, reader", WAYS)
def test_a_cut_stream(tool, kept, name, reader):
    trace = kept(name)
    whole, _ = read(tool, trace, reader)
    stream = max(trace.rglob("*_[0-9]"), key=lambda path: path.stat().st_size)
    counts = []
    for length in cuts(stream, 1):
        events, warnings = read(tool, trace, reader)
        assert is_part_of(events, whole) and "cut short" in warnings, length
        counts.append(len(events))
    assert counts == sorted(counts) and counts[-1] > counts[0] + len(whole) / 4


@pytest.mark.parametrize("name, reader", WAYS)
def test_cut_metadata(tool, kept, name, reader):
    trace = kept(name)
    whole, _ = read(tool, trace, reader)
    counts = []
    for length in cuts(next(trace.rglob("metadata")), 2):
        events, warnings = read(tool, trace, reader)
        assert is_part_of(events, whole), length
        assert events == whole or "damaged" in warnings, length
        counts.append(len(events))
    assert counts[0] == 0 and max(counts) > 0
