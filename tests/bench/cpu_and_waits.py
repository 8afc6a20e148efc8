# SPDX-License-Identifier: MIT
"""record --cpu beside perf record --call-graph dwarf, and what --waits adds to a free mutex."""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.one_core import cpu_seconds
from bench.programs import HERE, programs
from bench.sampling import TOOL

MOST_OVER_EMPTY_HANDLER = 0.015
LEAST_SAVING = 20
MOST_POINTS = 3
MOST_FOR_MUTEX = 20
TOP_FUNCTIONS = 5
TURNS = int(os.environ.get("BENCH_TURNS", "7"))


def show(what, figure, goal, is_met):
    print(f"  {what:<16}{figure:<52}{goal}{'' if is_met else '   MISSED'}", flush=True)


def run(command, env):
    """Returns the output, and the seconds that it took."""
    began = time.perf_counter()
    result = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")
    assert not result.returncode, result.stderr
    return result.stdout, time.perf_counter() - began


def record(trace, *options):
    return [TOOL, "record", *options, "--max-size=1G", "-f", "-o", trace, "--"]


def compare_shares(trace, data, env):
    """Each function's own share, with what was inlined into it. perf leaves the kernel out."""
    text, _ = run(["perf", "report", "-i", data, "--no-children", "-g", "none", "-s", "sym"], env)
    named = re.findall(r"([\d.]+)%\s+\[\.\] (?!0x)(\w+)", text)
    report = json.loads(run([TOOL, "report", trace, "--format=json"], env)[0])
    ours = {}
    for row in report["stacks"]:
        name = next((frame["function"] for frame in row["frames"] if not frame["inlined"]), None)
        ours[name] = ours.get(name, 0) + 100 * row["value"] / report["value"]
    points = max(abs(float(share) - ours.get(name, 0)) for share, name in named[:TOP_FUNCTIONS])
    figure = f"the top {TOP_FUNCTIONS} differ by up to {points:.1f} points"
    show("shares", figure, f"at most {MOST_POINTS}", points <= MOST_POINTS)


def compare_reports(trace, data, env):
    sizes = sum(path.stat().st_size for path in trace.rglob("*")), data.stat().st_size
    times = [
        min(run(command, env)[1] for _ in range(3))
        for command in ([TOOL, "report", trace], ["perf", "report", "-i", data, "--stdio"])
    ]
    for what, (ours, perfs), unit in (
        ("size", [s / 2**20 for s in sizes], "MiB"),
        ("report", times, "s"),
    ):
        figure = f"{ours:.2f} {unit}, and perf {perfs:.2f}: 1/{perfs / ours:.0f}"
        show(what, figure, f"at most 1/{LEAST_SAVING}", ours * LEAST_SAVING <= perfs)


def perf_record(data):
    sampling = ["-e", "cpu-clock:u", "-F", "999", "--call-graph", "dwarf"]
    return ["perf", "record", *sampling, "-N", "--max-size=1G", "-o", data, "--"]


def compare_slowdowns(directory, command, env):
    bare = directory / "bare_samples.so"
    run(["gcc", "-O2", "-shared", "-fPIC", HERE / "bare_samples.c", "-o", bare], env)
    others = {
        "timer alone": ([], ["env", "BARE_TIMER=1", f"LD_PRELOAD={bare}"]),
        "empty handler": ([], ["env", f"LD_PRELOAD={bare}"]),
        "perf": (perf_record(directory / "perf.data"), []),
        "at 99 Hz": (record(directory / "slow", "--cpu", "--frequency=99"), []),
    }
    ways = [([], []), (record(directory / "trace", "--cpu"), []), *others.values()]
    turns = [cpu_seconds(ways, command, env) for _ in range(TURNS)]
    ratios = ([each / plain - 1 for each in seconds] for plain, *seconds in turns)
    slowdown, *beside = map(statistics.median, zip(*ratios))
    most = dict(zip(others, beside))["empty handler"] + MOST_OVER_EMPTY_HANDLER
    show("slowdown", f"{slowdown:.1%}", f"at most {most:.1%}", slowdown <= most)
    for title, figure in zip(others, beside):
        show(title, f"{figure:.1%}", "", True)


def bench_cpu(directory, name, env):
    trace, data = directory / "trace", directory / "perf.data"
    command, settings = programs(5)[name]
    env = {**env, **settings, "PYTHONHASHSEED": "0"}
    print(name)
    compare_slowdowns(directory, command, env)
    command, _ = programs(int(os.environ.get("BENCH_SCALE", "30")))[name]
    run([*record(trace, "--cpu"), *command], env)
    run([*perf_record(data), *command], env)
    compare_reports(trace, data, env)
    compare_shares(trace, data, env)


def bench_mutex(directory, env):
    program = directory / "free_mutex"
    run(["gcc", "-O2", "-pthread", HERE / "free_mutex.c", "-o", program], env)
    plain, timed = (
        float(run([*prefix, program], env)[0])
        for prefix in ([], record(directory / "trace", "--waits"))
    )
    print(f"a free mutex: {plain:.1f} ns to lock and unlock")
    more = timed - plain
    show("with --waits", f"{more:.1f} ns more", f"at most {MOST_FOR_MUTEX}", more <= MOST_FOR_MUTEX)


def main():
    for program in ("perf", "sqlite3"):
        if not shutil.which(program):
            sys.exit(f"{program} is missing. Run: build-aux/install-packages bench")
    with tempfile.TemporaryDirectory() as directory:
        env = {**os.environ, "HOME": directory, "XDG_STATE_HOME": directory, "DEBUGINFOD_URLS": ""}
        bench_mutex(Path(directory), env)
        for name in ("python3", "sqlite3"):
            bench_cpu(Path(directory), name, env)


if __name__ == "__main__":
    main()
