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
from support.product import LIBC_WRAPPER
from support.recording import tree_size

TURNS = int(os.environ.get("BENCH_TURNS", "3"))
WAYS = ("plain", "record", "compact", "floor", "heaptrack")
TOOL = Path(os.environ["CALLSTACK_BUILD_DIR"]) / "lttng-callstack"
MEMORY_CAP = 6 << 30
# With a recording of its own, which is none, a program keeps the LD_PRELOAD that it is given.
STOCK = ["env", "LTTNG_CALLSTACK_RECORDING=", f"LD_PRELOAD={LIBC_WRAPPER} liblttng-ust-fork.so.1"]
SPAWNS = 200


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def is_too_much_for_heaptrack(command):
    """On the optimizer's stacks, a hash table in heaptrack 1.4 and 1.5 grows to take all memory."""
    return str(command[0]).endswith("cc1plus") and "-O2" in command


def without_stacks(folder):
    library, source = folder / "no_stacks.so", Path(__file__).with_name("no_stacks.c")
    if not library.exists():
        subprocess.run(
            ["gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True
        )
    return ["env", f"LD_PRELOAD={library}"]


class Way:
    """One way to run a command, with a folder of its own for what it writes."""

    def __init__(self, name, folder, command, env):
        self.name, self.output = name, folder / name
        self.trace, self.log = self.output / "trace", self.output / "log"
        self.is_raw = name == "heaptrack" and is_too_much_for_heaptrack(command)
        record = [TOOL, "record", "--heap", "--max-size=8G", "-o", self.trace]
        prefix = {
            "plain": [],
            "record": [*record, "--"],
            "compact": [*record, "--compact", "--"],
            "scan": [*record, "--compact", "--reachability", "--"],
            "floor": [*without_stacks(folder), *record, "--"],
            # The same session with none of our code in the program, and so with no stacks.
            "LTTng": [*record, "--", *STOCK],
            "heaptrack": ["heaptrack", "-o", self.output / "heaptrack", *["--raw"] * self.is_raw],
        }
        self.command = [*prefix[name], *command]
        self.env = {**os.environ, "XDG_STATE_HOME": str(folder), "DEBUGINFOD_URLS": "", **env}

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
        assert self.name not in ("record", "compact", "floor", "scan") or "none lost" in log, log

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


def each_way(folder, command, env, names=WAYS):
    return {name: Way(name, folder, command, env) for name in names}


def time_in_turns(ways):
    runners = [Runner(way.start, way.check) for way in ways.values()]
    return dict(zip(ways, mean_seconds(runners, TURNS)))


def workloads(folder):
    chosen = {**programs(scale=8), "python3": programs(scale=4)["python3"]}
    # heaptrack does not follow the driver into the compiler proper, so both are given that.
    source = Path(chosen["g++"][0][-1])
    larger = folder / "templates.ii"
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


def compare(name, ways, idle):
    """Prints a row, and returns its ratios to heaptrack; None where that gives no answer."""
    whole = time_in_turns(ways)
    added = {way: whole[way] - idle[way] - whole["plain"] for way in WAYS[1:]}
    ratios = [added[way] / added["heaptrack"] for way in ("floor", "record", "compact")]
    answers = {way: ways[way].answer() for way in ("record", "compact")}
    theirs = (
        None if ways["heaptrack"].is_raw else whole["heaptrack"] + ways["heaptrack"].answer()[0]
    )
    ratios += [theirs and (whole[way] + answers[way][0]) / theirs for way in answers]
    calls = int(re.search(r"(\d+) events", answers["compact"][1])[1])
    sizes = "".join(f"{tree_size(ways[way].trace) / calls:9.1f}" for way in answers)
    print(f"{name:16}{calls:11,}{whole['plain']:6.2f} s{added['heaptrack']:+8.2f} s", end="")
    print(cells(ratios) + sizes, flush=True)
    return ratios


def cells(ratios):
    return "".join(f"{each:9.2f}" if each else f"{'-':>9}" for each in ratios)


def compare_heaps(folder):
    idle_ways = each_way(folder, ["/bin/true"], {})
    idle = {n: min(way.seconds_alone() for _ in range(2 * TURNS)) for n, way in idle_ways.items()}
    print("\nSeconds for /bin/true: " + ", ".join(f"{way} {idle[way]:.2f}" for way in WAYS[1:]))
    print(f"{'':35}{'heaptrack':>10}{'added time / heaptrack':>27}{'to the answer':>18}", end="")
    print(f"{'bytes a call':>18}\n{'calls':>27}{'plain':>8}{'adds':>10}{'floor':>9}", end="")
    print(f"{'record':>9}{'compact':>9}" * 3)
    rows = [
        compare(name, each_way(folder, command, env), idle)
        for name, (command, env) in workloads(folder).items()
    ]
    means = [statistics.geometric_mean(filter(None, column)) for column in zip(*rows)]
    print(f"{'geometric mean':45}{cells(means)}")


def compare_spawns(folder):
    names = ("plain", "record", "compact", "LTTng")
    loop = "for i in $(seq $0); do /bin/true; done"
    few, many = (
        time_in_turns(each_way(folder, ["sh", "-c", loop, str(count)], {}, names))
        for count in (1, 1 + SPAWNS)
    )
    each = {way: (many[way] - few[way]) / SPAWNS for way in names}
    print("\nA fork and an exec: ", end="")
    print(", ".join(f"{way} {each[way] * 1000:.1f} ms" for way in names), end="")
    print(f". record / LTTng: {each['record'] / each['LTTng']:.2f}")
    resident = {}
    for name, way in each_way(
        folder, ["sh", "-c", "grep VmRSS /proc/self/status >&2"], {}, names
    ).items():
        way.seconds_alone()
        resident[name] = int(re.search(r"VmRSS:\s*(\d+)", way.log.read_text())[1]) / 1024
    print("grep, resident: " + ", ".join(f"{way} {resident[way]:.1f} MiB" for way in names))


def compare_scans(folder):
    source, program = Path(__file__).with_name("blocks.c"), folder / "blocks"
    subprocess.run(["gcc", "-O2", "-o", program, source], check=True)
    ways = each_way(folder, [program], {}, ("plain", "compact", "scan"))
    seconds = {name: way.seconds_alone() for name, way in ways.items()}
    assert re.search(r"Lost +0 B in 0 blocks\n", ways["scan"].answer()[1])
    print(f"\nA gigabyte in ten million blocks: plain {seconds['plain']:.1f} s, ", end="")
    print(f"--compact {seconds['compact']:.1f} s, and with --reachability {seconds['scan']:.1f} s")


PARTS = {"spawns": compare_spawns, "heaps": compare_heaps, "scans": compare_scans}


def main(folder):
    for name in sys.argv[1:] or PARTS:
        PARTS[name](folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="cs-bench-") as scratch:
        main(Path(scratch))
