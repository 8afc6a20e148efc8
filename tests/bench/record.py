# SPDX-License-Identifier: MIT
"""From the command to the answer, beside heaptrack. doc/performance.md gives the method."""

import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.programs import programs
from bench.turns import Runner, mean_seconds
from support.recording import tree_size

TURNS = int(os.environ.get("BENCH_TURNS", "3"))
WAYS = ("plain", "record", "ordinary", "heaptrack")
TOOL = Path(os.environ["CALLSTACK_BUILD_DIR"]) / "lttng-callstack"
MEMORY_CAP = 6 << 30
SPAWNS = 200
SHORT_RUNS = 30
MOST_FOR_TRUE, MOST_FOR_SPAWN = 0.75, 3
# Each column of the table, with the most that its geometric mean may be.
COLUMNS = {"added": 0.2, "ordinary": 1, "report": 0.5, "answer": 0.45, "bytes": 2}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def is_too_much_for_heaptrack(command):
    """On the optimizer's stacks, a hash table in heaptrack 1.4 and 1.5 grows to take all memory."""
    return str(command[0]).endswith("cc1plus") and "-O2" in command


class Way:
    """One way to run a command, with a directory of its own for what it writes."""

    def __init__(self, name, directory, command, env):
        self.name, self.output = name, directory / name
        self.trace, self.log = self.output / "trace", self.output / "log"
        self.is_raw = name == "heaptrack" and is_too_much_for_heaptrack(command)
        record = [TOOL, "record", "--max-size=8G", "-o", self.trace]
        prefix = {
            "plain": [],
            "record": [*record, "--"],
            "ordinary": [*record, "--no-compact", "--"],
            "scan": [*record, "--reachability", "--"],
            "heaptrack": ["heaptrack", "-o", self.output / "heaptrack", *["--raw"] * self.is_raw],
        }
        self.command = [*prefix[name], *command]
        self.env = {**os.environ, "XDG_STATE_HOME": str(directory), "DEBUGINFOD_URLS": "", **env}

    def start(self):
        shutil.rmtree(self.output, ignore_errors=True)
        self.output.mkdir()
        cap = cap_memory if self.name == "heaptrack" else None
        with self.log.open("w") as log:
            return subprocess.Popen(
                self.command, env=self.env, stdout=subprocess.DEVNULL, stderr=log, preexec_fn=cap
            )

    def check(self, process):
        log = self.log.read_text()
        assert process.returncode == 0 and "events lost" not in log, log
        assert self.name in ("plain", "heaptrack") or "none lost" in log, log

    def seconds_alone(self):
        runner = Runner(self.start, self.check)
        runner.take_turn(None)
        return runner.times[0]

    def answer(self):
        """The seconds that reading the last run's output takes, and what is printed."""
        command = [TOOL, "report", self.trace]
        if self.name == "heaptrack":
            command = ["heaptrack_print", *self.output.glob("heaptrack*")]
        times = []
        for _ in range(TURNS):
            start = time.perf_counter()
            text = subprocess.run(
                command, env=self.env, check=True, capture_output=True, preexec_fn=cap_memory
            ).stdout
            times.append(time.perf_counter() - start)
        return min(times), text.decode(errors="replace")


def each_way(directory, command, env, names=WAYS):
    return {name: Way(name, directory, command, env) for name in names}


def time_in_turns(ways):
    runners = [Runner(way.start, way.check) for way in ways.values()]
    return dict(zip(ways, mean_seconds(runners, TURNS)))


def workloads(directory):
    chosen = {**programs(scale=8), "python3": programs(scale=4)["python3"]}
    # heaptrack does not follow the driver into the compiler proper, so both are given that.
    source = Path(chosen["g++"][0][-1])
    larger = directory / "templates.ii"
    others = "".join(
        f"template class std::map<Key<{i}>, std::vector<Key<{i}>>>;\n"
        f"template class std::vector<Key<{i}>>;\n"
        for i in range(6)
    )
    key = "template <int> struct Key { std::string s; bool operator<(const Key &) const; };\n"
    text = source.read_text() + key + others
    subprocess.run(["g++", "-E", "-xc++", "-", "-o", larger], input=text, text=True, check=True)
    compiler = subprocess.check_output(["g++", "-print-prog-name=cc1plus"], text=True).strip()
    del chosen["g++"]
    for flags in ("-O2", "-O0 -g"):
        options = ["-quiet", "-fpreprocessed", *flags.split()]
        chosen[f"g++, {flags}"] = ([compiler, *options, larger, "-o", "/dev/null"], {})
    return chosen


def judged(figure, most):
    return f"{figure:.2f}, at most {most}{'   MISSED' * (figure > most)}"


def idle_seconds(directory):
    ways = each_way(directory, ["/bin/true"], {})
    runs = [[way.seconds_alone() for way in ways.values()] for _ in range(SHORT_RUNS)]
    return dict(zip(ways, map(statistics.median, zip(*runs))))


def compare_starts(directory):
    idle = idle_seconds(directory)
    print("\n/bin/true: " + ", ".join(f"{way} {idle[way]:.3f} s" for way in WAYS[1:]), end="")
    print(f". record / heaptrack: {judged(idle['record'] / idle['heaptrack'], MOST_FOR_TRUE)}")


def compare(name, ways, idle):
    """Prints a row, and returns its columns; None where heaptrack gives no answer."""
    whole = time_in_turns(ways)
    added = {way: whole[way] - idle[way] - whole["plain"] for way in WAYS[1:]}
    ours, text = ways["record"].answer()
    theirs = None if ways["heaptrack"].is_raw else ways["heaptrack"].answer()[0]
    calls = int(re.search(r"(\d+) events", text)[1])
    row = [
        added["record"] / added["heaptrack"],
        added["ordinary"] / added["heaptrack"],
        theirs and ours / theirs,
        theirs and (whole["record"] + ours) / (whole["heaptrack"] + theirs),
        tree_size(ways["record"].trace) / calls,
    ]
    print(f"{name:16}{calls:11,}{whole['plain']:6.2f} s{added['heaptrack']:+8.2f} s", end="")
    print(cells(row), flush=True)
    return row


def cells(figures):
    return "".join(f"{each:9.2f}" if each else f"{'-':>9}" for each in figures)


def compare_heaps(directory):
    idle = idle_seconds(directory)
    print(f"\n{'':35}{'heaptrack':>10}{'as a ratio to heaptrack':>36}")
    print(f"{'calls':>27}{'plain':>8}{'adds':>10}" + "".join(f"{name:>9}" for name in COLUMNS))
    rows = [
        compare(name, each_way(directory, command, env), idle)
        for name, (command, env) in workloads(directory).items()
    ]
    means = [statistics.geometric_mean(filter(None, column)) for column in zip(*rows)]
    print(f"{'geometric mean':45}{cells(means)}\n{'at most':45}{cells(COLUMNS.values())}")
    for (name, most), mean in zip(COLUMNS.items(), means):
        if mean > most:
            print(f"MISSED: {name}")


def compare_slowdowns(directory):
    """The README's table: how many times as long a program runs, without each tool's start-up."""
    idle = idle_seconds(directory)
    print(f"\n{'':16}{'plain':>10}{'record':>9}{'heaptrack':>10}")
    for name, (command, env) in workloads(directory).items():
        ways = each_way(directory, command, env)
        del ways["ordinary"]
        whole = time_in_turns(ways)
        ours, theirs = (
            (whole[way] - idle[way]) / whole["plain"] for way in ("record", "heaptrack")
        )
        print(f"{name:16}{whole['plain']:8.2f} s{ours:9.2f}{theirs:10.2f}", flush=True)


def compare_spawns(directory):
    names = ("plain", "record", "ordinary")
    loop = "for i in $(seq $0); do /bin/true; done"
    few, many = (
        time_in_turns(each_way(directory, ["sh", "-c", loop, str(count)], {}, names))
        for count in (1, 1 + SPAWNS)
    )
    each = {way: (many[way] - few[way]) / SPAWNS for way in names}
    print("\nA fork and an exec: ", end="")
    print(", ".join(f"{way} {each[way] * 1000:.2f} ms" for way in names), end="")
    print(f". record / plain: {judged(each['record'] / each['plain'], MOST_FOR_SPAWN)}")
    ways = each_way(directory, ["sh", "-c", "grep Vm /proc/self/status >&2"], {}, names)
    for name, way in ways.items():
        way.seconds_alone()
        sizes = dict(re.findall(r"Vm(\w+):\s*(\d+)", way.log.read_text()))
        resident, mapped = (int(sizes[kind]) / 1024 for kind in ("RSS", "Size"))
        print(f"grep, {name}: {resident:.1f} MiB resident, {mapped:.1f} MiB mapped")


def compare_scans(directory):
    source, program = Path(__file__).with_name("blocks.c"), directory / "blocks"
    subprocess.run(["gcc", "-O2", "-o", program, source], check=True)
    ways = each_way(directory, [program], {}, ("plain", "record", "scan"))
    seconds = {name: way.seconds_alone() for name, way in ways.items()}
    assert re.search(r"Lost +0 B in 0 blocks\n", ways["scan"].answer()[1])
    print(f"\nA gigabyte in ten million blocks: plain {seconds['plain']:.1f} s, ", end="")
    print(f"record {seconds['record']:.1f} s, and with --reachability {seconds['scan']:.1f} s")


PARTS = {
    "starts": compare_starts,
    "spawns": compare_spawns,
    "heaps": compare_heaps,
    "slowdowns": compare_slowdowns,
    "scans": compare_scans,
}


def main(directory):
    for name in sys.argv[1:] or PARTS:
        PARTS[name](directory)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="cs-bench-") as scratch:
        main(Path(scratch))
