"""What a context adds to an event, in time and in bytes. doc/performance.md gives the method.

Usage: cost.py [stacks] [scaling] [programs] [sizes] [start]
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.programs import programs
from support.build import Builder
from support.daemon import Daemon
from support.product import LIBC_WRAPPER, PROVIDER, SOURCE, Product

BENCH = SOURCE / "tests" / "bench"
YARDSTICK = "$app.rival:yardstick"
# Buffers in memory, so that the time is the program's own and not that of a consumer or a disk.
IN_MEMORY = ("--overwrite", "--subbuf-size=512K", "--num-subbuf=4")
ALLOCATIONS = "lttng_ust_libc:malloc,lttng_ust_libc:calloc,lttng_ust_libc:realloc"
TURNS = int(os.environ.get("BENCH_TURNS", "5"))


def print_row(title, cells):
    print(f"{title:<30}" + "".join(f"{cell:>15}" for cell in cells), flush=True)


def print_heading(text, contexts):
    print(f"\n{text}")
    print_row("", [each.replace("$app.rival:", "") for each in contexts])


def with_ratios(added, unit):
    return [f"{each:.0f} ({each / unit:.2f})" for each in added]


def best_of_turns(contexts, measure, turns=TURNS):
    """Interleaves the contexts, so that a slow spell of the machine falls on all of them."""
    rows = [[measure(context) for context in contexts] for _ in range(turns)]
    return [min(column) for column in zip(*rows)]


class Bench:
    def __init__(self, daemon, build):
        self.daemon = daemon
        flags = ("-O2", f"-I{SOURCE}/src", f"-I{BENCH}")
        self.rivals = build.library(
            BENCH / "rivals.c", flags=flags, libs=["-llttng-ust", "-lunwind"]
        )
        libs = ["-Wl,--no-as-needed", self.rivals, "-llttng-ust", "-ldl"]
        self.without_fp = build(
            BENCH / "stacks.c", flags=(*flags, "-fomit-frame-pointer"), libs=libs
        )
        keeps = ("-fno-omit-frame-pointer", "-DKEEPS_FRAME_POINTERS")
        self.with_fp = build(BENCH / "stacks.c", flags=(*flags, *keeps), libs=libs)

    def start_lanes(self, contexts):
        self.daemon.destroy_sessions()
        session = self.daemon.create("--snapshot")
        for lane, context in enumerate([None, *contexts]):
            where = {"events": f"bench:lane{lane}", "name": f"lane{lane}"}
            session.channel(*filter(None, [context]), options=IN_MEMORY, **where)
        session.start()
        self.lane_count = 1 + len(contexts)

    def added(self, program, depth, stacks, functions=64, threads=1):
        command = [program, self.lane_count, depth, stacks, functions, threads]
        runs = [map(float, self.daemon.run(command).stdout.split()) for _ in range(2)]
        self.plain, *costs = map(min, zip(*runs))
        return [cost - self.plain for cost in costs]

    def stacks(self):
        slow = ["user_libunwind", "$app.rival:glibc"]
        for title, program, contexts in (
            ("without", self.without_fp, [YARDSTICK, "user", "id", "names", "modules", *slow]),
            ("with", self.with_fp, [YARDSTICK, "user", "id", "user_fp", "id_fp", "$app.rival:fp"]),
        ):
            print_heading(
                f"Added ns per event (ratio to the yardstick), {title} frame pointers", contexts
            )
            self.start_lanes(contexts)
            for stacks in (1, 4096):
                for depth in (8, 32, 128):
                    added = self.added(program, depth, stacks)
                    print_row(f"depth {depth}, {stacks} stacks", with_ratios(added, added[0]))

    def scaling(self):
        contexts = ["user", "id"]
        print_heading(
            "Scaling at depth 32: added ns per event, then the whole event's", contexts * 2
        )
        self.start_lanes(contexts)
        for title, options in (
            ("1 stack", {"stacks": 1}),
            ("  two threads", {"stacks": 1, "threads": 2}),
            ("4096 stacks, 64 call sites", {"stacks": 4096}),
            ("  two threads", {"stacks": 4096, "threads": 2}),
            ("  ten times the call sites", {"stacks": 4096, "functions": 640}),
            ("  ten times the stacks", {"stacks": 40960}),
        ):
            added = self.added(self.without_fp, 32, **options)
            print_row(title, [f"{ns:.0f}" for ns in added + [ns + self.plain for ns in added]])

    def trace_heap(self, program, context, in_memory):
        """Returns the CPU seconds that the program took, and the session."""
        self.daemon.destroy_sessions()
        session = self.daemon.create(*(["--snapshot"] if in_memory else []))
        options = {"options": IN_MEMORY} if in_memory else {"max_megabytes_per_cpu": 16384}
        session.channel(*filter(None, [context]), events=ALLOCATIONS, **options)
        session.channel(events="lttng_ust_libc:free", name="frees", **options)
        session.channel(events="lttng_ust_callstack:*", name="modules", **options)
        session.start()
        preload = [LIBC_WRAPPER, self.rivals if context == YARDSTICK else PROVIDER]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.daemon.run(program[0], env=program[1], preload=preload, timeout=600)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, session

    def count_allocations(self, program):
        trace = self.trace_heap(program, None, in_memory=False)[1].finish()
        for stream in [*trace.rglob("frees_*"), *trace.rglob("modules_*")]:
            stream.unlink()
        command = ["babeltrace2", trace, "-c", "sink.utils.counter", "-p", "step=+0"]
        return int(subprocess.check_output(command, text=True).split()[0])

    def programs(self):
        contexts = [YARDSTICK, "user", "id", "names"]
        print_heading("Added ns per allocation of real programs (ratio to the yardstick)", contexts)
        ratios = []
        for name, program in programs(1).items():
            count = self.count_allocations(program)
            plain, *seconds = best_of_turns(
                [None, *contexts], lambda each: self.trace_heap(program, each, in_memory=True)[0]
            )
            added = [(each - plain) * 1e9 / count for each in seconds]
            ratios.append([max(each / added[0], 1e-3) for each in added])
            print_row(f"{name}, {count / 1e6:.1f} million", with_ratios(added, added[0]))
        print_row("geometric mean", [f"({statistics.geometric_mean(r):.2f})" for r in zip(*ratios)])

    def sizes(self):
        contexts = ["no context", "id", "user", YARDSTICK]
        print_heading("Bytes per allocation, its free included (ratio to no context)", contexts)
        for name, program in programs(1).items():
            count, sizes = self.count_allocations(program), []
            for context in [None, *contexts[1:]]:
                trace = self.trace_heap(program, context, in_memory=False)[1].finish()
                sizes.append(sum(file.stat().st_size for file in trace.rglob("*")) / count)
            print_row(name, with_ratios(sizes, sizes[0]))

    def start_seconds(self, preload):
        start = time.perf_counter()
        self.daemon.run(["true"], preload=["liblttng-ust.so.1", *preload])
        return time.perf_counter() - start

    def start(self):
        print_heading("Start and exit of a process that uses lttng-ust, in ms", ["alone", "added"])
        for title, contexts in (("no session", None), ("a session with the context", ["user"])):
            self.daemon.destroy_sessions()
            if contexts:
                self.daemon.start(*contexts, events="*")
            alone, loaded = best_of_turns([[], [PROVIDER]], self.start_seconds, turns=200)
            print_row(title, [f"{alone * 1e3:.2f}", f"{(loaded - alone) * 1e3:.2f}"])


def main():
    scratch = Path(tempfile.mkdtemp(prefix="cs-", dir="/tmp"))
    scratch.chmod(0o755)
    try:
        product = Product.install(Path(os.environ["CALLSTACK_BUILD_DIR"]), scratch / "root")
        with Daemon(scratch / "home", product) as daemon:
            bench = Bench(daemon, Builder(scratch / "apps"))
            for part in sys.argv[1:] or ["stacks", "scaling", "programs", "sizes", "start"]:
                getattr(bench, part)()
    finally:
        shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
