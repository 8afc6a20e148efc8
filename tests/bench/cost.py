"""What a context adds to an event, in time and in bytes. doc/performance.md gives the method.

Usage: cost.py [stacks] [scaling] [programs] [sizes] [start]
"""

import contextlib
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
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
TURNS = int(os.environ.get("BENCH_TURNS", "3"))


def print_row(title, cells):
    print(f"{title:<30}" + "".join(f"{cell:>15}" for cell in cells), flush=True)


def print_heading(text, contexts):
    print(f"\n{text}")
    print_row("", [each.replace("$app.rival:", "") for each in contexts])


def with_ratios(added, unit):
    return [f"{each:.0f} ({each / unit:.2f})" for each in added]


def fastest_quarter(rounds):
    """Whole rounds: each column's own best may fall in a fast spell that the others missed."""
    return sorted(rounds, key=math.prod)[: len(rounds) // 4]


def median_added(rounds, column):
    return statistics.median(costs[column] - costs[0] for costs in rounds)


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
        lines = [line for _ in range(2) for line in self.daemon.run(command).stdout.splitlines()]
        best = fastest_quarter([list(map(float, line.split())) for line in lines])
        self.plain = statistics.median(costs[0] for costs in best)
        return [median_added(best, lane) for lane in range(1, self.lane_count)]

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
        contexts = [YARDSTICK, "user", "id"]
        print_heading(
            "Scaling at depth 32: added ns per event (ratio to the yardstick), and a plain event's",
            [*contexts, "no context"],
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
            print_row(title, [*with_ratios(added, added[0]), f"{self.plain:.0f}"])

    def start_heap_session(self, daemon, context, in_memory):
        daemon.destroy_sessions()
        session = daemon.create(*(["--snapshot"] if in_memory else []))
        options = {"options": IN_MEMORY} if in_memory else {"max_megabytes_per_cpu": 16384}
        session.channel(*filter(None, [context]), events=ALLOCATIONS, **options)
        session.channel(events="lttng_ust_libc:free", name="frees", **options)
        session.channel(events="lttng_ust_callstack:*", name="modules", **options)
        return session.start()

    def cpu_seconds(self, daemon, program, context):
        preload = [LIBC_WRAPPER, self.rivals if context == YARDSTICK else PROVIDER]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": None}
        process = daemon.spawn(program[0], env=program[1], preload=preload, **quiet)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0
        return usage.ru_utime + usage.ru_stime

    def trace_heap(self, program, context):
        session = self.start_heap_session(self.daemon, context, in_memory=False)
        self.cpu_seconds(self.daemon, program, context)
        return session.finish()

    def side_by_side(self, program, contexts):
        """Mean CPU seconds. The runs share one CPU at once, so they share its slow spells too."""
        runs = {context: [] for context in contexts}

        def repeat(daemon, context):
            os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
            while min(map(len, runs.values())) < TURNS:
                runs[context].append(self.cpu_seconds(daemon, program, context))

        with contextlib.ExitStack() as stack, ThreadPoolExecutor(len(contexts)) as pool:
            homes = [Path(tempfile.mkdtemp(dir=self.daemon.home)) / "h" for _ in contexts]
            daemons = []
            for home, context in zip(homes, contexts):
                home.parent.chmod(0o755)
                daemons.append(stack.enter_context(Daemon(home, self.daemon.product)))
                self.start_heap_session(daemons[-1], context, in_memory=True)
            list(pool.map(repeat, daemons, contexts))
        return [statistics.mean(seconds) for seconds in runs.values()]

    def count_allocations(self, program):
        trace = self.trace_heap(program, None)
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
            plain, *seconds = self.side_by_side(program, [None, *contexts])
            added = [(each - plain) * 1e9 / count for each in seconds]
            ratios.append([each / added[0] for each in added])
            print_row(f"{name}, {count / 1e6:.1f} million", with_ratios(added, added[0]))
        print_row("geometric mean", [f"({statistics.geometric_mean(r):.2f})" for r in zip(*ratios)])

    def sizes(self):
        contexts = ["no context", "id", "user", YARDSTICK]
        print_heading("Bytes per allocation, its free included (ratio to no context)", contexts)
        for name, program in programs(1).items():
            count, sizes = self.count_allocations(program), []
            for context in [None, *contexts[1:]]:
                trace = self.trace_heap(program, context)
                sizes.append(sum(file.stat().st_size for file in trace.rglob("*")) / count)
            print_row(name, with_ratios(sizes, sizes[0]))

    def start_ms(self, preload):
        """The time until the program's own code runs, and until it has exited."""
        spawned = time.time_ns()
        output = self.daemon.run(["date", "+%s%N"], preload=["liblttng-ust.so.1", *preload]).stdout
        return (int(output) - spawned) / 1e6, (time.time_ns() - spawned) / 1e6

    def start(self):
        columns = ["alone", "added", "in all rounds"]
        print_heading("A process that uses lttng-ust, in ms: start, then with exit", columns * 2)
        for title, events in (
            ("no session", None),
            ("a session for the heap", ALLOCATIONS),
            ("a session for every event", "*"),
        ):
            self.daemon.destroy_sessions()
            if events:
                self.daemon.start("user", events=events)
            pairs = [zip(self.start_ms([]), self.start_ms([PROVIDER])) for _ in range(600)]
            cells = []
            for rounds in zip(*pairs):
                best = fastest_quarter(rounds)
                alone = statistics.median(costs[0] for costs in best)
                cells += [alone, median_added(best, 1), median_added(rounds, 1)]
            print_row(title, [f"{each:.2f}" for each in cells])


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
