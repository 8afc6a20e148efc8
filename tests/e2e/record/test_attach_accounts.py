# SPDX-License-Identifier: MIT
"""What record --pid checks its events against: the allocator's total, and each thread's account."""

import json
import time

import pytest

from e2e.record.test_reachability import with_allocator
from support.analysis import functions
from support.recording import BOTH_WAYS, finish
from support.service import attached, running, with_attaching

pytestmark = with_attaching

OTHER_ALLOCATORS = ["libjemalloc.so.2", "libtcmalloc_minimal.so.4"]


def watch(tool, command, *options, seconds):
    with running(tool, *command) as process:
        with attached(tool, process.pid, *options):
            time.sleep(seconds)
        finish(process)


def report(tool, *options):
    return json.loads(tool.run("report", tool.trace, "--format=json", *options).stdout)


def growth_gate(tool, status):
    return tool.run("report", tool.trace, "--by=growth", "--fail-above=10G", status=status).stderr


@pytest.mark.parametrize("options", [(), ("--sample=64K",), ("--no-compact",)])
@pytest.mark.parametrize("stored", ["neither", "free", "malloc"])
def test_calls_through_stored_pointers_are_noticed(tool, build, stored, options):
    watch(tool, [build("record/stored_pointers.c"), stored], *options, seconds=1.2)
    said = growth_gate(tool, 0 if stored == "neither" else 2)
    assert (f"a pointer to {stored}" in said) == (stored != "neither")


@pytest.mark.parametrize("allocator", OTHER_ALLOCATORS)
@pytest.mark.parametrize("stored, status", [("neither", 0), ("malloc", 2)])
def test_other_allocators_have_totals_too(tool, build, allocator, stored, status):
    watch(
        tool, [*with_allocator(allocator), build("record/stored_pointers.c"), stored], seconds=1.2
    )
    growth_gate(tool, status)


def test_the_message_fits_an_attach(tool, build):
    watch(tool, [build("record/stored_pointers.c"), "neither"], seconds=0)
    assert "record attached to a running program" in tool.run("report", tool.trace).stdout


@BOTH_WAYS
def test_a_thread_that_was_stuck_before_the_attach_has_its_stack(tool, build, packing):
    program = build("time/hidden_waits.c", libs=("-llttng-ust", "-ldl"))
    watch(tool, [program, "start_stuck_thread", "await_input"], "--waits", *packing, seconds=0.3)
    answer = report(tool, "--by=wait")
    rows = {row.get("call"): row for row in answer["stacks"] if row["value"] > 3 * 10**8}
    assert set(rows) == {"lock", "read"}
    assert "stuck" in functions(rows["lock"]["frames"])
    assert "await_input" in functions(rows["read"]["frames"])
    assert answer["totals"]["unreturned_waits"] == 2
