"""What each cache and fast path buys: the provider's time without it, over its time with it.

Usage: shortcuts.py [NAME...]

The provider is built once without each shortcut of src/inproc/support/shortcuts.h. Differences of a
few percent are lost in a program's CPU time, so perf counts the provider's samples against the rest.
"""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from bench.cost import YARDSTICK, open_bench, print_heading, print_row
from bench.programs import programs
from support.product import LIBC_WRAPPER, PROVIDER, SOURCE

# The others are tried with id.
FOR_TEXT = {"TEXT_REUSE", "VECTOR_HEX"}
# What the provider calls counts as its own.
OURS = re.compile(r"ust-callstack|ld-linux|__vdso_time")


def all_shortcuts():
    header = (SOURCE / "src/inproc/support/shortcuts.h").read_text()
    return re.findall(r"^\tSHORTCUT_(?!NONE)(\w+),", header, re.M)


def build_without(name, tree):
    quiet = {"cwd": tree, "check": True, "stdout": subprocess.DEVNULL}
    if not tree.exists():
        tree.mkdir()
        subprocess.run([SOURCE / "configure", "--disable-tool", "--disable-static"], **quiet)
    subprocess.run(["make", "mostlyclean"], **quiet)
    flags = f"CPPFLAGS=-DWITHOUT=SHORTCUT_{name}"
    subprocess.run(["make", f"-j{os.cpu_count()}", flags, "liblttng-ust-callstack.la"], **quiet)
    (tree.parent / name).mkdir()
    return shutil.copy(tree / ".libs" / PROVIDER, tree.parent / name)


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


def on_program(daemon, program, providers):
    """At once, so that they share the machine's slow spells."""
    with ThreadPoolExecutor() as pool:
        without, whole = pool.map(lambda each: share_of_samples(daemon, program, each), providers)
    return without / whole


def on_made_up_stacks(bench, stacks, providers):
    def cost(provider):
        yardstick, ours = bench.added(bench.without_fp, 32, stacks, preload=[provider])
        return ours / yardstick

    return cost(providers[0]) / cost(providers[1])


def main():
    with open_bench() as bench:
        tree = bench.daemon.home.parent / "build"
        whole = build_without("NONE", tree)
        columns = ["form", *programs(1), "1 stack", "4096 stacks"]
        print_heading(
            "What each shortcut buys: the cost without it, over the cost with it", columns
        )
        for name in sys.argv[1:] or all_shortcuts():
            form = "user" if name in FOR_TEXT else "id"
            providers = [build_without(name, tree), whole]
            bench.start_heap_session(bench.daemon, form, in_memory=True)
            ratios = [on_program(bench.daemon, each, providers) for each in programs(1).values()]
            bench.start_lanes([YARDSTICK, form])
            ratios += [on_made_up_stacks(bench, stacks, providers) for stacks in (1, 4096)]
            print_row(name, [form, *(f"{ratio:.2f}" for ratio in ratios)])


if __name__ == "__main__":
    main()
