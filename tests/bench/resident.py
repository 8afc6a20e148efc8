# SPDX-License-Identifier: MIT
"""What --resident adds to a recording and a report, for a gigabyte in ten million blocks."""

import json
import os
import resource
import statistics
import tempfile
from pathlib import Path

from bench.cpu_and_waits import record, run, show
from bench.programs import HERE
from bench.sampling import TOOL

MOST_FOR_RECORDING = 0.05
MOST_FOR_REPORT = 2
TURNS = int(os.environ.get("BENCH_TURNS", "7"))


def measure(command, env):
    """Returns the wall time, and the CPU time of the command with all of its helpers."""

    def cpu_so_far():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = cpu_so_far()
    return run(command, env)[1], cpu_so_far() - before


def ratios(base, other, env):
    """The medians of the ratios of wall time and of CPU time. The two take turns to go first."""
    turns = []
    for turn in range(TURNS):
        order = -1 if turn % 2 else 1
        plain, changed = [measure(command, env) for command in (base, other)[::order]][::order]
        turns.append([b / a for a, b in zip(plain, changed)])
    return [statistics.median(column) for column in zip(*turns)]


def main():
    with tempfile.TemporaryDirectory() as directory:
        env = {**os.environ, "HOME": directory, "XDG_STATE_HOME": directory, "DEBUGINFOD_URLS": ""}
        program, trace = Path(directory) / "many_blocks", Path(directory) / "trace"
        run(["gcc", "-O2", "-g", HERE / "many_blocks.c", "-o", program], env)
        print("a gigabyte in ten million blocks")
        plain = [*record(Path(directory) / "plain"), program, "2"]
        wall, cpu = ratios(plain, [*record(trace, "--resident"), program, "2"], env)
        figure = f"{wall - 1:+.1%} wall time, {cpu - 1:+.1%} CPU time"
        show(
            "--resident",
            figure,
            f"at most {MOST_FOR_RECORDING:.0%}",
            wall - 1 <= MOST_FOR_RECORDING,
        )

        answer = json.loads(run([TOOL, "report", trace, "--by=resident", "-f", "json"], env)[0])
        assert answer["resident"]["live"] > 0.99e9, answer["resident"]
        for name in ("resident", "pinned"):
            live, other = ([TOOL, "report", trace, "--by", by] for by in ("live", name))
            wall, cpu = ratios(live, other, env)
            figure = f"{wall:.2f} times --by live, and {cpu:.2f} in CPU time"
            show(f"--by {name}", figure, f"at most {MOST_FOR_REPORT}", wall <= MOST_FOR_REPORT)


if __name__ == "__main__":
    main()
