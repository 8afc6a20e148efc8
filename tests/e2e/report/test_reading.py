# SPDX-License-Identifier: MIT
"""What makes a report read well: one row for one look, callers before allocators, and hints."""

import re

import pytest

from support.analysis import pprof


@pytest.fixture(scope="module")
def program(build):
    return build("report/wrappers.cpp")


@pytest.fixture(scope="module")
def trace(shared_tool, program):
    return shared_tool.record(program)


def test_stacks_that_look_the_same_are_one_row(tool, writer):
    writer.malloc(30, 0x10, "a b c main")
    writer.malloc(20, 0x20, "a b d e main")
    writer.malloc(40, 0x30, "a x main")
    text = tool.run("report", writer.save(), "--by=bytes", "--depth=2").stdout
    assert "(2 of 2)\n  50 B (55.6%) in 2 allocations\n      a\n      b ... (2 to 3 more)\n" in text


def test_no_two_rows_of_a_real_program_are_alike(tool):
    trace = tool.record("sqlite3", ":memory:", "create table t(a); select * from t")
    text = tool.run("report", trace, "--by=bytes", "--top=9999").stdout
    rows = re.findall(r"^  (\d+) B .*\n((?:      .*\n)+)", text, re.M)
    looks = [re.sub(r"\(\d.* more\)", "", frames) for _, frames in rows]
    assert len(set(looks)) == len(looks) > 20
    assert sum(int(amount) for amount, _ in rows) == tool.report(trace)["totals"]["bytes"]


def test_the_allocators_frames_are_folded_into_their_caller(tool, trace):
    options = ("--by=bytes", "--focus=fill", "--focus=shop::label")
    for said in (
        tool.run("report", trace, *options, "--depth=9").stdout,
        tool.run("report", trace, *options, "--format=html").stdout,
        pprof(tool, trace, *options),
    ):
        assert "shop::label" in said and not re.search("operator new|allocator<int>::allo", said)
    assert re.search(r"1000B .* shop::label", pprof(tool, trace, *options, ask=("-top", "-unit=B")))
    for row in tool.report(trace, *options)["stacks"]:
        assert row["frames"][0]["function"] == "operator new"
    assert "operator new" in tool.run("report", trace, *options, "--all").stdout


def test_a_named_wrapper_is_folded_with_what_it_calls(tool, trace):
    assert tool.folded(trace, "bytes", "--focus=xmalloc") == {"main;xmalloc;checked": 300}
    options = ("--by=bytes", "--focus=xmalloc", "--allocator=xmal*")
    assert tool.folded(trace, "bytes", *options) == {"main": 300}
    assert "allocation\n      main at " in tool.run("report", trace, *options).stdout


def test_rusts_allocator_is_folded(tool, writer):
    grow = "_ZN5alloc7raw_vec11finish_grow17h0123456789abcdefE"
    writer.malloc(8, 0x10, f"__rdl_alloc {grow} push_all main")
    assert "allocation\n      push_all\n" in tool.run("report", writer.save(), "--by=bytes").stdout


@pytest.mark.parametrize("name", ["shop::label", "shop::label(int)", "shop::label[abi:cxx11]"])
def test_a_name_needs_no_abi_tag(tool, program, trace, name):
    assert tool.report(trace, "--by=bytes", "--focus", name)["value"] == 1000
    under = tool.record(program, options=("--heap", "--under", name))
    assert tool.report(under, "--by=bytes")["value"] == 1000


def test_a_pool_that_hides_allocations_is_named_with_its_setting(tool, program):
    python = ("/usr/bin/python3", "-S", "-c", "pass")
    for command, setting in ((python, "PYTHONMALLOC=malloc"), ([program], "GLIBCXX_FORCE_NEW=1")):
        assert setting in tool.run("report", tool.record(*command)).stdout
        assert "own-pool" not in tool.warnings(tool.record("env", setting, *command))
