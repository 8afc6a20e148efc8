# SPDX-License-Identifier: MIT
"""report's time beside babeltrace2's and heaptrack_print's. doc/performance.md gives the method."""

import math
import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from bench.record import TOOL, is_too_much_for_heaptrack, workloads
from support.build import Builder

TURNS = 5
MOST_OF_BABELTRACE = 0.15
MOST_FOR_PAGE = 3
PACKED, ORDINARY = "--compact", "--no-compact"
# Ordinary events have no target beside heaptrack_print.
MOST_OF_HEAPTRACK = {PACKED: 0.5, ORDINARY: math.inf}
CAPPED = ["prlimit", f"--as={4 << 30}"]


@dataclass
class Usage:
    wall: float
    processor: float
    mebibytes: float


def measure(command, directory):
    start = time.perf_counter()
    # Through time(1), since a child of this process would start with its resident size.
    timed = ["/usr/bin/time", "--format=%U %S %M", f"--output={directory}/usage", *command]
    subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    elapsed = time.perf_counter() - start
    user, system, kibibytes = map(float, (directory / "usage").read_text().split())
    return Usage(elapsed, user + system, kibibytes / 1024)


def best_in_turns(commands, directory):
    runs = [[measure(command, directory) for command in commands] for _ in range(TURNS)]
    return [min(usages, key=lambda usage: usage.wall) for usages in zip(*runs)]


def record(prefix, command, env):
    subprocess.run([*prefix, *command], env={**os.environ, **env}, capture_output=True, check=True)


def record_trace(command, env, directory, *options):
    trace = directory / "".join(["trace", *options])
    shutil.rmtree(trace, ignore_errors=True)
    record([TOOL, "record", "--heap", *options, "--max-size=8G", "-o", trace, "--"], command, env)
    return trace


def print_row(name, trace, ours, rival, theirs, most):
    report = subprocess.run([TOOL, "report", trace], capture_output=True, text=True).stdout
    events = int(re.search(r"(\d+) events", report)[1])
    row = f"{name:16}{events:12,}{ours.wall:7.2f} s{ours.mebibytes:5.0f} MiB"
    if theirs:
        ratio = ours.wall / theirs.wall
        row += f"  {rival:16}{theirs.wall:6.2f} s{ratio:7.2f}"
        row += f"{ours.processor / theirs.processor:11.2f}{f'  misses {most}' * (ratio > most)}"
    print(row, flush=True)


def page_beside_report(trace, directory):
    plain = [TOOL, "report", trace]
    page, text = best_in_turns([[*plain, "-o", directory / "page.html"], plain], directory)
    print_row("  the page", trace, page, "the plain report", text, MOST_FOR_PAGE)


def beside_babeltrace(churn, allocations, directory):
    """babeltrace2 is slow enough to be run once, and only at the size that the goal names."""
    trace = record_trace([churn, str(allocations)], {}, directory, ORDINARY)
    (ours,) = best_in_turns([[TOOL, "report", trace]], directory)
    is_large = allocations >= 5_000_000
    theirs = measure(["babeltrace2", "-o", "dummy", trace], directory) if is_large else None
    print_row("churn", trace, ours, "babeltrace2", theirs, MOST_OF_BABELTRACE)
    page_beside_report(trace, directory)


def beside_heaptrack(name, command, env, directory):
    traces = [record_trace(command, env, directory, option) for option in MOST_OF_HEAPTRACK]
    record([*CAPPED, "heaptrack", "-o", directory / "theirs"], command, env)
    (profile,) = directory.glob("theirs.*")
    commands = [[TOOL, "report", trace] for trace in traces]
    *ours, theirs = best_in_turns([*commands, [*CAPPED, "heaptrack_print", profile]], directory)
    labels = name, "  ordinary"
    for label, trace, usage, most in zip(labels, traces, ours, MOST_OF_HEAPTRACK.values()):
        print_row(label, trace, usage, "heaptrack_print", theirs, most)
    page_beside_report(traces[0], directory)
    profile.unlink()


def main(directory):
    os.environ.update(XDG_STATE_HOME=str(directory), DEBUGINFOD_URLS="")
    churn = Builder(directory / "apps")("report/churn.c")
    print(f"\n{'events':>28}{'report':>9}{'memory':>9}  {'beside':24}  ratio  CPU ratio")
    for allocations in (500_000, 5_000_000):
        beside_babeltrace(churn, allocations, directory)
    for name, (command, env) in workloads(directory).items():
        if not is_too_much_for_heaptrack(command):
            beside_heaptrack(name, command, env, directory)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="cs-bench-") as scratch:
        main(Path(scratch))
