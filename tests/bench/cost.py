# SPDX-License-Identifier: MIT
"""What a context adds to an event, in time and in bytes. doc/performance.md gives the method.

Usage: cost.py [programs] [stacks] [least] [scaling] [start] [sizes]

Each part prints the table that has the same title there.
"""

import contextlib
import functools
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
# What LTTng itself takes for any context.
FLOOR = "$app.rival:constant"
# Buffers in memory, so that the time is the program's own and not that of a consumer or a disk.
IN_MEMORY = ("--overwrite", "--subbuf-size=512K", "--num-subbuf=4")
ALLOCATIONS = "lttng_ust_libc:malloc,lttng_ust_libc:calloc,lttng_ust_libc:realloc"
SECONDS = int(os.environ.get("BENCH_SECONDS", "20"))


def print_row(title, cells):
    print(f"{title:<30}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


def print_heading(text, contexts):
    print(f"\n{text}")
    print_row("", [each.replace(FLOOR, "floor").replace("$app.rival:", "") for each in contexts])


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
        self.plain_trace = functools.cache(self.plain_trace)
        flags = ("-O2", f"-I{SOURCE}/src", f"-I{BENCH}")
        self.rivals = build.library(
            BENCH / "rivals.c", flags=flags, libs=["-llttng-ust", "-lunwind"]
        )
        self.slow_clock = build.library(BENCH / "slow_clock.c", flags=flags)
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

    def added(self, program, depth, stacks, functions=64, threads=1, **options):
        command = [program, self.lane_count, depth, stacks, functions, threads]
        lines = self.daemon.run(command, **options).stdout.splitlines()
        lines += self.daemon.run(command, **options).stdout.splitlines()
        best = fastest_quarter([list(map(float, line.split())) for line in lines])
        self.plain = statistics.median(costs[0] for costs in best)
        return [median_added(best, lane) for lane in range(1, self.lane_count)]

    def stack_table(self, title, program, contexts, depths):
        print_heading(f"{title}: added ns (ratio to the yardstick)", contexts)
        self.start_lanes(contexts)
        for stacks, name in ((1, "One stack"), (4096, "4096 stacks")):
            for depth in depths:
                added = self.added(program, depth, stacks)
                print_row(f"{name}, depth {depth}", with_ratios(added, added[0]))

    def stacks(self):
        ours = [YARDSTICK, "user", "id"]
        others = ["names", "modules", FLOOR]
        self.stack_table("Made-up stacks", self.without_fp, ours + others, (8, 32, 128))
        others = ["user_fp", "$app.rival:fp", "user_libunwind", "$app.rival:glibc"]
        self.stack_table("With frame pointers", self.with_fp, ours + others, (32,))

    def least(self):
        contexts = [YARDSTICK, "id", "$app.rival:recheck", FLOOR]
        print_heading("The least that a stack takes: added ns (ratio to the yardstick)", contexts)
        self.start_lanes(contexts)
        added = self.added(self.without_fp, 32, 1)
        print_row("One stack, depth 32", with_ratios(added, added[0]))

    def scaling(self):
        contexts = [YARDSTICK, "user", "id"]
        title = "Scaling at depth 32: added ns (ratio to the yardstick), and the event's own"
        print_heading(title, [*contexts, "no context"])
        self.start_lanes(contexts)
        for title, options in (
            ("One stack", {"stacks": 1}),
            ("  in two threads", {"stacks": 1, "threads": 2}),
            ("4096 stacks, 64 call sites", {"stacks": 4096}),
            ("  in two threads", {"stacks": 4096, "threads": 2}),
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

    def cpu_seconds(self, daemon, program, context, sharers=1):
        provider = self.rivals if context in (YARDSTICK, FLOOR) else PROVIDER
        preload = [LIBC_WRAPPER, provider, self.slow_clock]
        env = {**program[1], "CPU_SHARERS": str(sharers)}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": None}
        process = daemon.spawn(program[0], env=env, preload=preload, **quiet)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0
        return usage.ru_utime + usage.ru_stime

    def trace_heap(self, name, context):
        """The trace's path and size."""
        session = self.start_heap_session(self.daemon, context, in_memory=False)
        self.cpu_seconds(self.daemon, programs(1)[name], context)
        trace = session.finish()
        return trace, sum(file.stat().st_size for file in trace.rglob("*"))

    def plain_trace(self, name):
        """How many allocations a program makes, and the size of their trace with no context."""
        trace, size = self.trace_heap(name, None)
        for stream in [*trace.rglob("frees_*"), *trace.rglob("modules_*")]:
            stream.unlink()
        command = ["babeltrace2", trace, "-c", "sink.utils.counter", "-p", "step=+0"]
        return int(subprocess.check_output(command, text=True).split()[0]), size

    def side_by_side(self, program, daemons):
        """Mean CPU seconds. The runs share one CPU at once, so they share its slow spells too."""
        runs = {context: [] for context in daemons}
        deadline = time.monotonic() + SECONDS
        cpu = max(os.sched_getaffinity(0))

        def repeat(context):
            os.sched_setaffinity(0, {cpu})
            while time.monotonic() < deadline or not runs[context]:
                seconds = self.cpu_seconds(daemons[context], program, context, len(daemons))
                runs[context].append(seconds)

        with ThreadPoolExecutor(len(daemons)) as pool:
            list(pool.map(repeat, daemons))
        return [statistics.mean(seconds) for seconds in runs.values()]

    @contextlib.contextmanager
    def daemon_for_each(self, contexts):
        with contextlib.ExitStack() as stack:
            daemons = {}
            for context in contexts:
                home = Path(tempfile.mkdtemp(dir=self.daemon.home)) / "h"
                home.parent.chmod(0o755)
                daemons[context] = stack.enter_context(Daemon(home, self.daemon.product))
                self.start_heap_session(daemons[context], context, in_memory=True)
            yield daemons

    def programs(self):
        contexts = [YARDSTICK, "user", "id", "names", FLOOR]
        print_heading("Real programs: added ns per allocation (ratio to the yardstick)", contexts)
        ratios = []
        with self.daemon_for_each([None, *contexts]) as daemons:
            for name, program in programs(1).items():
                count, _ = self.plain_trace(name)
                plain, *seconds = self.side_by_side(program, daemons)
                added = [(each - plain) * 1e9 / count for each in seconds]
                ratios.append([each / added[0] for each in added])
                print_row(name, with_ratios(added, added[0]))
        # The floor is within the noise of 0, and may have no such mean.
        means = [statistics.geometric_mean(column) for column in list(zip(*ratios))[:-1]]
        print_row("Geometric mean", [f"({mean:.2f})" for mean in means])

    def sizes(self):
        contexts = ["id", "user"]
        title = "Trace size: bytes per allocation, its free included (ratio to no context)"
        print_heading(title, ["no context", *contexts])
        for name in programs(1):
            count, plain = self.plain_trace(name)
            sizes = [plain, *(self.trace_heap(name, context)[1] for context in contexts)]
            print_row(name, with_ratios([size / count for size in sizes], plain / count))

    def start_ms(self, preload):
        """The time until the program's own code runs."""
        spawned = time.time_ns()
        output = self.daemon.run(["date", "+%s%N"], preload=["liblttng-ust.so.1", *preload]).stdout
        return (int(output) - spawned) / 1e6

    def start(self):
        columns = ["with lttng-ust", "provider adds"]
        print_heading("Start-up: ms until the program's own code runs", columns)
        for title, events in (
            ("No session", None),
            ("A session for the heap", ALLOCATIONS),
            ("A session for every event", "*"),
        ):
            self.daemon.destroy_sessions()
            if events:
                self.daemon.start("user", events=events)
            rounds = [(self.start_ms([]), self.start_ms([PROVIDER])) for _ in range(300)]
            best = fastest_quarter(rounds)
            alone = statistics.median(costs[0] for costs in best)
            print_row(title, [f"{alone:.2f}", f"{median_added(best, 1):.2f}"])


@contextlib.contextmanager
def open_daemon():
    """Gives a session daemon with the product installed, and a builder of programs."""
    scratch = Path(tempfile.mkdtemp(prefix="cs-", dir="/tmp"))
    scratch.chmod(0o755)
    try:
        product = Product.install(Path(os.environ["CALLSTACK_BUILD_DIR"]), scratch / "root")
        with Daemon(scratch / "home", product) as daemon:
            yield daemon, Builder(scratch / "apps")
    finally:
        shutil.rmtree(scratch)


@contextlib.contextmanager
def open_bench():
    with open_daemon() as (daemon, build):
        yield Bench(daemon, build)


def main():
    with open_bench() as bench:
        for part in sys.argv[1:] or ["programs", "stacks", "least", "scaling", "start", "sizes"]:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
