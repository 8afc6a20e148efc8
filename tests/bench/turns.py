# SPDX-License-Identifier: MIT
"""Wall times that can be compared on a machine whose speed drifts.

Each command has the whole machine for a fifth of a second at a time, while the others are stopped.
So a slow spell falls on all of them alike.
"""

import contextlib
import os
import select
import signal
import statistics
import time
from pathlib import Path

SLICE_SECONDS = 0.2


def children(pid):
    with contextlib.suppress(OSError):
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return [int(child) for listed in lists for child in listed.read_text().split()]
    return []


def send(pid, number):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


class Runner:
    """Runs one command again and again. start() gives a Popen, which check() gets once it ends."""

    def __init__(self, start, check):
        self.start, self.check = start, check
        self.process = None
        self.stopped = []
        self.elapsed = 0.0
        self.times = []

    def stop(self):
        self.stopped = [self.process.pid]
        for pid in self.stopped:
            send(pid, signal.SIGSTOP)
            self.stopped += children(pid)

    def resume(self):
        while self.stopped:
            send(self.stopped.pop(), signal.SIGCONT)

    def take_turn(self, seconds=SLICE_SECONDS):
        if not self.process:
            self.process, self.elapsed = self.start(), 0.0
        ending = os.pidfd_open(self.process.pid)
        began = time.perf_counter()
        self.resume()
        has_ended = select.select([ending], [], [], seconds)[0]
        self.elapsed += time.perf_counter() - began
        os.close(ending)
        if has_ended:
            self.finish()
            self.times.append(self.elapsed)
        else:
            self.stop()

    def finish(self):
        if self.process:
            self.resume()
            self.process.wait()
            self.check(self.process)
            self.process = None


def mean_seconds(runners, least_runs):
    try:
        while min(len(runner.times) for runner in runners) < least_runs:
            for runner in runners:
                runner.take_turn()
    finally:
        for runner in runners:
            runner.resume()
        for runner in runners:
            runner.finish()
    return [statistics.mean(runner.times) for runner in runners]
