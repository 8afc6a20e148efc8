# SPDX-License-Identifier: MIT
"""What --realtime and --faults cost, and what they find beside RealtimeSanitizer and perf."""

import json
import os
import re
import statistics
import subprocess
from collections import Counter

from bench.cost import open_daemon
from bench.cpu_and_waits import TURNS, record, run, show
from bench.programs import HERE, programs
from bench.sampling import TOOL
from support.realtime import LOOP, ONE_OF_EACH, build_cycles, violations_by_function

CYCLE_NANOSECONDS, TRIAL_STEPS = 100_000, 100_000
MOST_FOR_CYCLE = 1.05
MOST_FOR_FAULT = 4
MOST_FAULT_ERROR = 0.02
TOP_FUNCTIONS = 5
# RealtimeSanitizer came with clang 20.
CLANG = os.environ.get("BENCH_CLANG", "clang")


def report(trace, env, *options):
    return json.loads(run([TOOL, "report", trace, "--format=json", *options], env)[0])


def compare_times(what, ours, theirs, most=None):
    """Each argument runs the program once. They take turns, and the median ratio counts."""
    turns = [(int(ours()), int(theirs())) for _ in range(TURNS)]
    ratio = statistics.median(mine / other for mine, other in turns)
    mine, other = (statistics.median(times) / 1000 for times in zip(*turns))
    figure = f"{mine:.1f} us against {other:.1f}: {ratio:.2f}"
    show(what, figure, f"at most {most}" if most else "", not most or ratio <= most)


def bench_times(daemon, build, trace, env):
    program = build(HERE / "cycle_times.c", libs=("-llttng-ust", "-ldl"))
    steps = str(TRIAL_STEPS * CYCLE_NANOSECONDS // int(run([program, str(TRIAL_STEPS)], env)[0]))
    daemon.start(events="app:*", max_megabytes_per_cpu=64)
    compare_times(
        "cycle, p99",
        lambda: run([*record(trace, "--realtime", "-e", "app:*"), program, steps], env)[0],
        lambda: daemon.run([program, steps], preload=()).stdout,
        MOST_FOR_CYCLE,
    )
    compare_times(
        "page fault",
        lambda: run([*record(trace, "--faults"), program, "faults"], env)[0],
        lambda: run([program, "faults"], env)[0],
        MOST_FOR_FAULT,
    )
    compare_times(
        "bare signal",
        lambda: run([program, "signals"], env)[0],
        lambda: run([program, "faults"], env)[0],
    )


def compare_with_sanitizer(build, trace, env):
    flags = ("-O2", "-DWITH_RTSAN", "-fsanitize=realtime", "-Wno-function-effects")
    try:
        checked = build("time/cycles.c", compiler=CLANG, flags=flags)
    except (OSError, subprocess.CalledProcessError):
        print("  SKIP: RealtimeSanitizer needs clang 20 or later. Name one with BENCH_CLANG.")
        return
    theirs = {
        way
        for way in ONE_OF_EACH
        if "RealtimeSanitizer"
        in subprocess.run([checked, way], capture_output=True).stderr.decode()
    }
    run([*record(trace, "--realtime"), build_cycles(build), *ONE_OF_EACH], env)
    ours = set(violations_by_function(report(trace, env, "--by=violations", *LOOP)))
    figure = f"{len(ours)} of {len(ONE_OF_EACH)}, and RealtimeSanitizer {len(theirs)}"
    show("violations", figure, "all of its own", theirs and theirs <= ours)
    print(f"  Only we found: {', '.join(sorted(ours - theirs))}")


def compare_faults(name, command, trace, env):
    """By the function that holds the instruction. perf counts the kernel's faults apart."""
    data = trace.parent / "perf.data"
    run(["perf", "record", "-e", "page-faults:u", "-c", "1", "-N", "-o", data, *command], env)
    names, _ = run(["perf", "script", "-i", data, "-F", "ip,sym"], env)
    theirs = Counter(re.findall(r"^ *\w+ (\w+)$", names, re.M)).most_common(TOP_FUNCTIONS)
    run([*record(trace, "--faults"), *command], env)
    ours = Counter()
    for row in report(trace, env, "--by=faults")["stacks"]:
        holders = (frame["function"] for frame in row["frames"] if not frame["inlined"])
        ours[next(holders, None)] += row["value"]
    # Functions with few faults are mostly those that start the process, before any hook runs.
    common = [(function, count) for function, count in theirs if count >= 200]
    error = max(abs(ours[function] / count - 1) for function, count in common)
    figure = f"the top {len(common)} differ from perf's by up to {error:.1%}"
    show(name, figure, f"at most {MOST_FAULT_ERROR:.0%}", error <= MOST_FAULT_ERROR)


def main():
    with open_daemon() as (daemon, build):
        home = daemon.home.parent
        env = {**os.environ, "HOME": str(home), "XDG_STATE_HOME": str(home), "DEBUGINFOD_URLS": ""}
        os.chdir(home)
        trace = home / "trace"
        print("Time beside stock LTTng, and beside an unrecorded fault")
        bench_times(daemon, build, trace, env)
        print("Findings")
        compare_with_sanitizer(build, trace, env)
        compare_faults("faults", [build_cycles(build), "touches", "touches_more"], trace, env)
        command, settings = programs(1)["sqlite3"]
        compare_faults("of sqlite3", command, trace, {**env, **settings})


if __name__ == "__main__":
    main()
