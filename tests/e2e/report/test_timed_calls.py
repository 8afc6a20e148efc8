# SPDX-License-Identifier: MIT
"""record --waits sees each call that takes a time, whatever size of time_t the program has."""

import pytest

from support.analysis import own_function
from support.target import TARGET

TIME_SIZES = {
    "32-bit": ("-U_TIME_BITS", "-U_FILE_OFFSET_BITS"),
    "64-bit": ("-D_TIME_BITS=64", "-D_FILE_OFFSET_BITS=64"),
}


@pytest.mark.parametrize("size", TIME_SIZES if TARGET.is_arm32 else ["64-bit"])
def test_each_call_is_seen_under_its_own_name(tool, build, size):
    program = build("time/blocking.c", flags=("-O2", *TIME_SIZES[size]))
    calls = tool.run("record", "--waits", "-o", "trace", program).stdout.split()
    rows = tool.report("trace", "--top=100")["stacks"]
    seen = {own_function(row["frames"]): row["call"] for row in rows}
    assert len(calls) > 20
    assert [seen.get(f"in_{call}") for call in calls] == [*calls[:-1], "futex"]
