# SPDX-License-Identifier: MIT
"""A part of a trace loses at most a second's stacks, and never shows another in their place."""

import collections
import os
import time

import pytest

from support.trace import StackIds, read_events

INTERVAL = 1.0
CLOCK_TICK = 0.02


@pytest.fixture
def ticking(build, tracer):
    """A program that goes round 32 stacks, on one CPU so that its trace has one start."""
    cpu = min(os.sched_getaffinity(0))
    command = [build.traced("provider/branches.c"), 0, 32, 500]
    return lambda: tracer.running(command, preexec_fn=lambda: os.sched_setaffinity(0, {cpu}))


def assert_recovers(path):
    """Returns how many events had a known stack, and how many an unknown one."""
    events, ids = list(read_events(path)), StackIds()
    known = collections.Counter()
    for event in events:
        stack = ids.resolve(event.value("id"))
        known[stack is not None] += 1
        if stack:
            assert stack == event.stack("user")
        else:
            assert event.time - events[0].time <= INTERVAL + CLOCK_TICK
    assert events[-1].time - events[0].time > INTERVAL + CLOCK_TICK and known[True]
    return known


def test_each_chunk_of_a_rotation(daemon, ticking):
    session = daemon.start("id", "user")
    with ticking():
        for _ in range(2):
            time.sleep(1.5)
            daemon.lttng("rotate", session.name)
        time.sleep(1.5)
    chunks = sorted((session.finish() / "archives").iterdir())
    counts = [assert_recovers(chunk) for chunk in chunks]
    assert len(counts) == 3 and not counts[0][False]


def test_what_follows_a_clear(daemon, ticking):
    session = daemon.start("id", "user")
    with ticking():
        time.sleep(0.3)
        daemon.lttng("clear", session.name)
        time.sleep(1.5)
    assert_recovers(session.finish())


def test_a_snapshot_whose_start_was_overwritten(daemon, ticking):
    session = daemon.create("--snapshot")
    session.channel("id", "user", options=("--subbuf-size=128k", "--num-subbuf=8")).start()
    with ticking():
        started = time.time()
        while True:
            time.sleep(1)
            daemon.lttng("snapshot", "record", "-s", session.name)
            latest = max(session.path.iterdir())
            if next(iter(list(read_events(latest)))).time > started + 0.3:
                break
    assert_recovers(latest)
