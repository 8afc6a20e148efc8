"""What a lossless heap recording costs, beside heaptrack. doc/performance.md gives the method."""

import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from bench.programs import programs
from bench.turns import Runner, mean_seconds
from support.product import LIBC_WRAPPER
from support.recording import count_events, tree_size

TURNS = int(os.environ.get("BENCH_TURNS", "3"))
LEAST_EVENTS = 10_000_000
WAYS = ("plain", "record", "LTTng", "heaptrack")
TOOL = Path(os.environ["CALLSTACK_BUILD_DIR"]) / "lttng-callstack"


class Way:
    """One way to run a command, with a folder of its own for what it writes."""

    def __init__(self, name, folder, command, env):
        self.name, self.output = name, folder / name
        self.trace, self.log = self.output / "trace", self.output / "log"
        # heaptrack 1.4's interpreter takes all memory on the compiler, so there it is left out.
        raw = ["--raw"] * str(command[0]).endswith("cc1plus")
        record = [TOOL, "record", "--heap", "--max-size=8G", "-o", self.trace, "--"]
        prefix = {
            "plain": [],
            "record": record,
            # The same session with none of our code in the program, and so with no stacks.
            "LTTng": [*record, "env", f"LD_PRELOAD={LIBC_WRAPPER}"],
            "heaptrack": ["heaptrack", "-o", self.output / "heaptrack", *raw],
        }
        self.command = [*prefix[name], *command]
        self.env = {**os.environ, "XDG_STATE_HOME": str(folder), "DEBUGINFOD_URLS": "", **env}

    def start(self):
        shutil.rmtree(self.output, ignore_errors=True)
        self.output.mkdir()
        with self.log.open("w") as log:
            return subprocess.Popen(
                self.command, env=self.env, stdout=subprocess.DEVNULL, stderr=log
            )

    def check(self, process):
        log = self.log.read_text()
        assert process.returncode == 0 and (TOOL not in self.command or "none lost" in log), log

    def seconds_alone(self):
        runner = Runner(self.start, self.check)
        runner.take_turn(None)
        return runner.times[0]


def each_way(folder, command, env):
    return [Way(name, folder, command, env) for name in WAYS]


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
    chosen["g++"] = ([compiler, "-quiet", "-fpreprocessed", "-O2", larger, "-o", "/dev/null"], {})
    return chosen


def main(folder):
    idle = each_way(folder, ["/bin/true"], {})[1:]
    start = [min(way.seconds_alone() for _ in range(2 * TURNS)) for way in idle]
    print(f"\nrecord -- true: {start[0]:.2f} s (heaptrack: {start[-1]:.2f} s)")
    print("Added seconds (ratio to heaptrack). LTTng alone records no stacks.")
    print(f"{'events':>22}{'trace':>10}{'plain':>9}" + "".join(f"{way:>15}" for way in WAYS[1:]))
    ratios = []
    for name, (command, env) in workloads(folder).items():
        ways = each_way(folder, command, env)
        plain, *traced = mean_seconds([Runner(way.start, way.check) for way in ways], TURNS)
        (events, _), size = count_events(ways[1].trace), tree_size(ways[1].trace)
        assert events >= LEAST_EVENTS, f"{name} makes only {events} events"
        added = [seconds - first - plain for seconds, first in zip(traced, start)]
        ratios.append([each / added[-1] for each in added])
        cells = "".join(f"{each:+8.2f} ({each / added[-1]:.2f})" for each in added)
        print(f"{name:10}{events:12,}{size >> 20:6} MiB{plain:7.2f} s{cells}", flush=True)
    means = "".join(f"{'':9}({statistics.geometric_mean(each):.2f})" for each in zip(*ratios))
    print(f"{'geometric mean':41}{means}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="cs-bench-") as scratch:
        main(Path(scratch))
