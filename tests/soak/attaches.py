# SPDX-License-Identifier: MIT
"""What make soak-attach runs."""

import os
import sys
from pathlib import Path

import pytest

from support.recording import finish
from support.redis import ask, busy_redis
from support.service import attach_briefly, build_watchful, resident_bytes, running

EACH = -(-int(os.environ.get("ATTACHES", "1000")) // 7)
WAYS = [
    ("--sample", "512K"),
    ("--max-size", "100M"),
    ("--sample", "4K", "--mmap", "--cpu"),
    ("--waits",),
]
HASHERS = Path(__file__).parent / "inputs" / "hashers.py"

pytestmark = pytest.mark.timeout(300 + 10 * EACH)


def attach_often(tool, process, name):
    def holdings():
        maps = Path(f"/proc/{process.pid}/maps").read_text()
        return resident_bytes(process.pid), maps.count("/memfd:lttng-callstack")

    for number in range(EACH):
        said = attach_briefly(tool, process.pid, "--buffer-size", "2M", *WAYS[number % len(WAYS)])
        assert process.poll() is None, f"attach {number}: {process.communicate()}"
        assert "none lost" in said, f"attach {number}: {said}"
        if number == min(EACH - 1, 2 * len(WAYS)):
            early, _ = holdings()
    late, buffers = holdings()
    print(f"\n{name}: {EACH} attaches, resident {early >> 10} KiB early and {late >> 10} KiB late")
    assert not buffers


@pytest.mark.parametrize(
    "work",
    [
        "compute",
        "allocate compute load fork thread epoll sleep",
        "nap seteuid allocate",
        "nap collect allocate",
        "small small",
    ],
)
def test_a_program_that_watches_itself(tool, build, work):
    with running(tool, build_watchful(build), *work.split()) as process:
        attach_often(tool, process, work)
        assert finish(process).stdout == "noticed nothing\n"


def test_python(tool):
    with running(tool, sys.executable, HASHERS) as alone:
        expected = finish(alone).stdout
    with running(tool, sys.executable, HASHERS) as process:
        attach_often(tool, process, "python3")
        assert finish(process).stdout == expected


def test_redis(tool):
    with busy_redis(tool) as redis:
        attach_often(tool, redis, "redis")
        assert (
            ask(tool, "eval", "redis.call('set', 'k', 42) return redis.call('get', 'k')", 0) == "42"
        )
        assert "errorstat_" not in ask(tool, "info", "errorstats")
