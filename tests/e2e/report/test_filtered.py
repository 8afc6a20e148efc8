# SPDX-License-Identifier: MIT
"""A filter chooses among the allocations, and never turns one into a leak."""

import pytest

UNIT = 65536
BY_NAME = ("-e", "lttng_ust_libc:*")


@pytest.mark.parametrize(
    "events, expression, leaks",
    [
        (BY_NAME, "size >= 1000", {"main;leak_three": 3000}),
        (BY_NAME, "nmemb > 0", {}),
        (BY_NAME, 'ptr != 0x1f /* size */ && $ctx.procname != "a size"', None),
        (("--heap",), "size == 100", {}),
    ],
)
def test_every_free_is_kept_once(tool, build, heap_trace, events, expression, leaks):
    trace = tool.record(build("report/heap_cases.c"), options=(*events, "--filter", expression))
    assert tool.folded(trace, "leaks") == (
        tool.folded(heap_trace, "leaks") if leaks is None else leaks
    )
    unfiltered = tool.record(build("report/heap_cases.c"), options=["--no-compact"])
    # lttng-ust's own threads free blocks too.
    frees = [
        sum(event["pid"] == event["tid"] for event in tool.view(each, "--event=free"))
        for each in (trace, unfiltered)
    ]
    assert frees[0] == frees[1] > 100


@pytest.mark.parametrize(
    "expression, mapped",
    [
        ("fd == -1", {"main;with_hole": 6 * UNIT, "main;on_top": UNIT}),
        (f"length == {2 * UNIT}", {}),
        (f"length == {10 * UNIT}", {"main;with_hole": 7 * UNIT}),
    ],
)
def test_every_unmapping_is_kept_once(tool, build, expression, mapped):
    trace = tool.record(build("report/mappings.c"), options=("--mmap", "--filter", expression))
    assert tool.folded(trace, "still-mapped") == mapped
    assert tool.report(trace, "--event=munmap,mremap", "--by=events")["value"] == 4
