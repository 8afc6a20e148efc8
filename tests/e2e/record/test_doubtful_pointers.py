# SPDX-License-Identifier: MIT
"""record --reachability, where a word need not be a pointer, and where a child loses a block."""

import platform

import pytest

from e2e.record.test_every_allocation import ALLOCATORS
from e2e.record.test_reachability import gate, report, with_allocator
from support.recording import BOTH_WAYS

JEMALLOC = "libjemalloc.so.2"
with_high_bits = pytest.mark.skipif(
    platform.architecture()[0] != "64bit", reason="a 32-bit pointer has no room for a tag"
)


@pytest.fixture(scope="module")
def program(build):
    return build("record/doubtful_pointers.cpp", flags=("-O1", "-fno-builtin", "-Wl,-z,now"))


def lost_and_possibly(tool, *command):
    tool.record("--reachability", *command)
    totals = report(tool)["totals"]
    return totals["lost"], totals["possibly_lost"]


@pytest.mark.parametrize("allocator", ALLOCATORS)
@pytest.mark.parametrize(
    "case, lost", [("behind_vectors", 6400), ("empty_arrays", 0), ("zero_before_a_kept_block", 8)]
)
def test_a_pointer_past_a_blocks_end(tool, program, allocator, case, lost):
    assert lost_and_possibly(tool, *with_allocator(allocator), program, case) == (lost, 0)


def test_what_only_looks_like_a_vector_loses_nothing(tool, program):
    assert lost_and_possibly(tool, *with_allocator(JEMALLOC), program, "two_buffers")[0] == 0


@with_high_bits
@pytest.mark.parametrize(
    "case, amounts",
    [("in_nan", (0, 0)), ("with_counter", (0, 1000)), ("among_random_words", (1 << 20, 0))],
)
def test_words_with_high_bits(tool, program, case, amounts):
    assert lost_and_possibly(tool, program, case) == amounts
    gate(tool, status=1 if amounts[0] else 2 if amounts[1] else 0)
    assert report(tool, "--focus=*tag", by="possibly-lost")["value"] == amounts[1]


@BOTH_WAYS
@pytest.mark.parametrize("case", ["in_child", "in_three_children", "in_grandchild"])
def test_an_inherited_block_that_a_child_loses_counts_once(tool, program, packing, case):
    assert lost_and_possibly(tool, *packing, program, case) == (5000, 0)
    assert report(tool, "--focus=*load")["value"] == 5000


def test_an_unknown_allocator_is_named(tool, build, program):
    allocator = build.library("record/own_allocator.c", name="libown.so")
    tool.record("--reachability", *with_allocator(allocator), program, "in_nan")
    assert "libown.so" in gate(tool, status=2).stderr
