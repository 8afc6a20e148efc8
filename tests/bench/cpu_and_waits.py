"""record --cpu beside perf record --call-graph dwarf, and what --waits adds to a free mutex."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.one_core import cpu_seconds
from bench.programs import HERE, programs
from bench.sampling import TOOL

MOST_SLOWDOWN = 0.02
LEAST_SAVING = 20
MOST_POINTS = 3
MOST_FOR_MUTEX = 20
TOP_FUNCTIONS = 5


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
        run(command, env)[1]
        for command in ([TOOL, "report", trace], ["perf", "report", "-i", data, "--stdio"])
    ]
    for what, (ours, perfs), unit in (
        ("size", [s / 2**20 for s in sizes], "MiB"),
        ("report", times, "s"),
    ):
        figure = f"{ours:.2f} {unit}, and perf {perfs:.2f}: 1/{perfs / ours:.0f}"
        show(what, figure, f"at most 1/{LEAST_SAVING}", ours * LEAST_SAVING <= perfs)


def bench_cpu(folder, name, command, env):
    trace, data = folder / "trace", folder / "perf.data"
    bare = folder / "bare_samples.so"
    run(["gcc", "-O2", "-shared", "-fPIC", HERE / "bare_samples.c", "-o", bare], env)
    perf = ["perf", "record", "-e", "cpu-clock:u", "-F", "999", "--call-graph", "dwarf", "-N"]
    perf += ["--max-size=1G", "-o", data, "--"]
    others = {
        "timer alone": ([], ["env", "BARE_TIMER=1", f"LD_PRELOAD={bare}"]),
        "empty handler": ([], ["env", f"LD_PRELOAD={bare}"]),
        "perf": (perf, []),
        "at 99 Hz": (record(folder / "slow", "--cpu", "--frequency=99"), []),
    }
    ways = [([], []), (record(trace, "--cpu"), []), *others.values()]
    plain, *seconds = cpu_seconds(ways, command, env)
    print(f"{name}: {plain:.2f} s alone")
    slowdown, *beside = (each / plain - 1 for each in seconds)
    show("slowdown", f"{slowdown:.1%}", f"at most {MOST_SLOWDOWN:.0%}", slowdown <= MOST_SLOWDOWN)
    for title, figure in zip(others, beside):
        show(title, f"{figure:.1%}", "", True)
    compare_reports(trace, data, env)
    compare_shares(trace, data, env)


def bench_mutex(folder, env):
    program = folder / "free_mutex"
    run(["gcc", "-O2", "-pthread", HERE / "free_mutex.c", "-o", program], env)
    plain, timed = (
        float(run([*prefix, program], env)[0])
        for prefix in ([], record(folder / "trace", "--waits"))
    )
    print(f"a free mutex: {plain:.1f} ns to lock and unlock")
    more = timed - plain
    show("with --waits", f"{more:.1f} ns more", f"at most {MOST_FOR_MUTEX}", more <= MOST_FOR_MUTEX)


def main():
    for program in ("perf", "sqlite3"):
        if not shutil.which(program):
            sys.exit(f"{program} is missing. Run: build-aux/install-packages bench")
    with tempfile.TemporaryDirectory() as folder:
        env = {**os.environ, "HOME": folder, "XDG_STATE_HOME": folder, "DEBUGINFOD_URLS": ""}
        bench_mutex(Path(folder), env)
        for name in ("python3", "sqlite3"):
            command, settings = programs(int(os.environ.get("BENCH_SCALE", "30")))[name]
            bench_cpu(Path(folder), name, command, {**env, **settings})


if __name__ == "__main__":
    main()
