# SPDX-License-Identifier: MIT
"""Metadata past a stated limit is refused by name. Just within it, it is read."""

import json
import os

import pytest

from support.random_trace import RandomTrace
from support.readers import using


def nested(depth):
    return "struct { " * depth + "u8 leaf;" + " } inner;" * depth


def wide(count):
    return " ".join(f"u8 member{number};" for number in range(count))


def doubling(count):
    aliases = [f"typealias struct {{ t{n} a; t{n} b; }} := t{n + 1};" for n in range(count)]
    return "typealias u8 := t0; " + " ".join(aliases)


def event(fields):
    return f'event {{ name = "a:b"; id = 9; stream_id = 0; fields := struct {{ {fields} }}; }};'


@pytest.mark.parametrize(
    "within, past, limit",
    [
        (event(nested(31)), event(nested(100000)), "nested more than 32 deep"),
        (event("u8 a" + "[1]" * 31 + ";"), event("u8 a" + "[1]" * 100000 + ";"), "32 deep"),
        (event(wide(1024)), event(wide(1025)), "more than 1024 members"),
        (doubling(16), doubling(30), "more than 1000000 fields"),
    ],
    ids=["structures", "arrays", "members", "aliases"],
)
def test_ctf_1_8(tool, writer, within, past, limit):
    writer.malloc(7, 1)
    metadata = writer.save() / "metadata"
    usual = metadata.read_text()
    metadata.write_text(usual + within)
    assert tool.report(metadata.parent, **using("direct"))["totals"]["bytes"] == 7
    metadata.write_text(usual + past)
    assert limit in tool.run("report", metadata.parent, status=2).stderr


@pytest.mark.parametrize(
    "value, limit",
    [("[" * 100000 + "]" * 100000, "32 deep"), (json.dumps([0] * 10**6), "more than 2 MiB")],
    ids=["nesting", "size"],
)
def test_ctf_2(tool, workdir, value, limit):
    metadata = RandomTrace(1).save(workdir / "trace", as_ctf2=True) / "metadata"
    metadata.write_text(metadata.read_text() + f'\x1e{{"attributes": {value}}}')
    assert limit in tool.run("report", metadata.parent, status=2).stderr


def test_the_size_of_metadata(tool, writer):
    writer.malloc(7, 1)
    os.truncate(writer.save() / "metadata", 1 << 40)
    assert "more than 64 MiB" in tool.run("report", writer.path, status=2).stderr


def test_more_streams_than_descriptors(tool, writer):
    for cpu in range(300):
        writer.malloc(1, cpu + 1, cpu=cpu)
    tool.path, command = "prlimit", ("--nofile=32", tool.path, "report", "--format=json")
    assert json.loads(tool.run(*command, writer.save()).stdout)["totals"]["allocations"] == 300
