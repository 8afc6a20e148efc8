# SPDX-License-Identifier: MIT
"""What make soak-service runs."""

import json
import os
import time

import pytest

from support.recording import tree_size
from support.redis import busy_redis
from support.service import attached, resident_bytes

SECONDS = int(os.environ.get("SERVICE_SECONDS", "1200"))
LEAK_RATE = (96 << 20) // SECONDS
READINGS = 24
# The leak's samples of the last third, restated in each of six chunks.
RESTATED_LEAK = LEAK_RATE * SECONDS // 3 // (512 << 10) * 6 * 256


def size_on_disk(directory):
    while True:
        try:
            return tree_size(directory)
        except FileNotFoundError:
            continue


@pytest.mark.timeout(SECONDS + 300)
def test_a_planted_leak_is_found_in_bounded_space(tool, build):
    module = build.library("record/redis_leak.c")
    readings = {"disk": [], "record and its daemons": [], "redis, less the leak": []}
    with busy_redis(tool, "--loadmodule", module, LEAK_RATE) as redis:
        options = ("--sample", "512K", "--keep", f"{SECONDS // 4}s")
        with attached(tool, redis.pid, *options):
            start = time.monotonic()
            ours = [pid for pid, name in tool.processes().items() if name.startswith("lttng")]
            for _ in range(READINGS):
                time.sleep(SECONDS / READINGS)
                leaked = int(LEAK_RATE * (time.monotonic() - start))
                now = size_on_disk(tool.trace), sum(map(resident_bytes, ours))
                for series, value in zip(
                    readings.values(), (*now, resident_bytes(redis.pid) - leaked)
                ):
                    series.append(value)
    report = tool.run("report", tool.trace, "--by", "growth").stdout
    print(f"\n{report}\nPlanted: {LEAK_RATE * 3600 >> 20} MiB an hour")
    # The first third fills the window.
    for name, series in readings.items():
        middle, last = max(series[READINGS // 3 : -READINGS // 3]), max(series[-READINGS // 3 :])
        print(
            f"{name}: at most {middle >> 10} KiB in the second third, {last >> 10} KiB in the last"
        )
        assert last < 1.2 * middle + RESTATED_LEAK
    answer = tool.run("report", tool.trace, "--by", "growth", "--format", "json").stdout
    first = json.loads(answer)["stacks"][0]
    assert first["frames"][0]["function"] == "planted_leak"
    assert abs(first["value"] - LEAK_RATE * 3600) < 2 * first["error"]
