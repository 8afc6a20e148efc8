# SPDX-License-Identifier: MIT
"""What each cache and fast path buys: the provider's time without it, over its time with it.

Usage: shortcuts.py [NAME...]

The provider is built once without each shortcut of src/common/base/shortcuts.h. A few percent
are lost in a program's CPU time, so perf counts the provider's samples against the rest.
"""

import functools
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.cost import YARDSTICK, open_bench, print_heading, print_row
from bench.programs import programs
from support.product import LIBC_WRAPPER, PROVIDER, SOURCE

# The others are tried with id.
FOR_TEXT = {"TEXT_REUSE", "VECTOR_HEX"}
DIRECTORIES = ["arch", "cfi", "modules", "unwind", "cache", "names", "capture"]
FLAGS = "-O2 -shared -fPIC -fvisibility=hidden -fno-plt -fno-tree-slp-vectorize -Wl,-z,now".split()
# What the provider calls counts as its own.
OURS = re.compile(r"ust-callstack|ld-linux|__vdso_time")


def all_shortcuts():
    header = (SOURCE / "src/common/base/shortcuts.h").read_text()
    return re.findall(r"^\tSHORTCUT_(?!NONE)(\w+),", header, re.M)


def build_without(name, directory):
    sources = [file for each in DIRECTORIES for file in (SOURCE / "src/stack" / each).glob("*.c")]
    sources += (SOURCE / "src/provider").glob("*.c")
    sources += (SOURCE / "src/common/format").glob("*.c")
    config = Path(os.environ["CALLSTACK_BUILD_DIR"]) / "config.h"
    flags = [*FLAGS, f"-DWITHOUT=SHORTCUT_{name}", "-include", config]
    (directory / name).mkdir()
    command = ["gcc", *flags, "-Isrc", "-Iinclude", "-o", directory / name / PROVIDER, *sources]
    subprocess.run([*command, "-llttng-ust", "-ldl"], cwd=SOURCE, check=True)
    return directory / name / PROVIDER


def share_of_samples(daemon, program, provider):
    command, env = program
    data = f"{provider}.perf"
    perf = ["perf", "record", "-qNB", "-e", "cpu-clock:u", "-F", "10000", "-o", data]
    traced = ["env", f"LD_PRELOAD={LIBC_WRAPPER} {provider}", *command]
    daemon.run([*perf, *traced], env=env, preload=(), timeout=900)
    script = ["perf", "script", "-i", data, "-F", "ip,sym,dso"]
    samples = subprocess.check_output(script, text=True, errors="replace").splitlines()
    ours = sum(1 for line in samples if OURS.search(line))
    return ours / (len(samples) - ours)


def made_up_cost(bench, stacks, provider):
    yardstick, ours = bench.added(bench.without_fp, 32, stacks, preload=[provider])
    return ours / yardstick


def print_rows(bench, form, providers):
    """The first provider is whole. A program runs under all at once, to share the slow spells."""
    bench.start_heap_session(bench.daemon, form, in_memory=True)
    columns = []
    with ThreadPoolExecutor(len(providers)) as pool:
        for program in programs(1).values():
            share = functools.partial(share_of_samples, bench.daemon, program)
            columns.append(list(pool.map(share, providers)))
    bench.start_lanes([YARDSTICK, form])
    columns += [[made_up_cost(bench, stacks, each) for each in providers] for stacks in (1, 4096)]
    for row, provider in enumerate(providers[1:], 1):
        print_row(provider.parent.name, [form, *(f"{each[row] / each[0]:.2f}" for each in columns)])


def main():
    names = sys.argv[1:] or all_shortcuts()
    with open_bench() as bench:
        build = functools.partial(build_without, directory=bench.daemon.home.parent)
        with ThreadPoolExecutor() as pool:
            whole, *others = pool.map(build, ["NONE", *names])
        columns = ["form", *programs(1), "1 stack", "4096 stacks"]
        print_heading("What each shortcut buys: the cost without it, over that with it", columns)
        for form in ("id", "user"):
            chosen = [each for each in others if (each.parent.name in FOR_TEXT) == (form == "user")]
            if chosen:
                print_rows(bench, form, [whole, *chosen])


if __name__ == "__main__":
    main()
