# SPDX-License-Identifier: MIT
"""What the tests and the benchmarks of --realtime share."""

from collections import defaultdict

from support.analysis import functions

LOOP = ("--between", "loop_start", "loop_end")
# The cycles of time/cycles.c, with the kind, the call and the number of their violations.
ONE_OF_EACH = {
    "allocates": {("allocation", "malloc"): 1},
    "frees": {("free", None): 1},
    "locks": {("lock", "pthread_mutex_lock"): 1},
    "reads_shared": {("lock", "pthread_rwlock_rdlock"): 1},
    "signals": {("system call", "pthread_cond_signal"): 1},
    "sleeps": {("wait", "usleep"): 1},
    "opens": {("system call", "open"): 1, ("system call", "close"): 1},
    "prints": {("lock", "fprintf"): 1},
    "flushes": {("lock", "fflush"): 1, ("system call", "write"): 1},
    "calls_directly": {("system call", "syscall"): 1},
    "reads_cpu_clock": {("system call", "clock_gettime"): 1},
    "touches": {("minor fault", None): 256},
}


def build_cycles(build):
    """The macros make it call symbols such as open64 and __fprintf_chk."""
    variants = ("-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64")
    flags = ("-O2", *variants, "-Wl,-z,now")
    return build("time/cycles.c", flags=flags, libs=("-llttng-ust", "-ldl"))


def violations_by_function(report):
    """By the function that run_cycle called."""
    found = defaultdict(lambda: defaultdict(int))
    for row in report["stacks"]:
        names = functions(row["frames"])
        way = names[names.index("run_cycle") - 1] if "run_cycle" in names else names[0]
        found[way][row["kind"], row.get("call")] += row["value"]
    return found
