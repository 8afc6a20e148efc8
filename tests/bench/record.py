"""What a lossless heap recording costs, beside heaptrack. doc/performance.md gives the method."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from bench.programs import programs
from support.recording import count_events, tree_size

TURNS = int(os.environ.get("BENCH_TURNS", "3"))
LEAST_EVENTS = 10_000_000
TOOL = Path(os.environ["CALLSTACK_BUILD_DIR"]) / "lttng-callstack"


class Bench:
    def __init__(self, folder):
        self.output = folder / "output"
        self.trace = self.output / "trace"
        self.env = {**os.environ, "XDG_STATE_HOME": str(folder), "DEBUGINFOD_URLS": ""}
        self.ways = {
            "plain": [],
            "record": [TOOL, "record", "--heap", "--max-size=8G", "-o", self.trace, "--"],
            "heaptrack": ["heaptrack", "-o", self.output / "heaptrack"],
        }

    def seconds(self, way, command, env):
        shutil.rmtree(self.output, ignore_errors=True)
        self.output.mkdir()
        # heaptrack 1.4's interpreter takes all memory on the compiler, so there it is left out.
        raw = ["--raw"] * (way == "heaptrack" and str(command[0]).endswith("cc1plus"))
        start = time.perf_counter()
        result = subprocess.run(
            [*self.ways[way], *raw, *command],
            env={**self.env, **env},
            capture_output=True,
            check=True,
        )
        elapsed = time.perf_counter() - start
        assert way != "record" or b"none lost" in result.stderr, result.stderr
        return elapsed

    def best(self, command, env, turns):
        """The ways take turns, so that a noisy moment cannot favour one."""
        runs = [{way: self.seconds(way, command, env) for way in self.ways} for _ in range(turns)]
        return {way: min(run[way] for run in runs) for way in self.ways}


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
    bench = Bench(folder)
    start = bench.best(["/bin/true"], {}, 2 * TURNS)
    print(f"\nrecord -- true: {start['record']:.2f} s (heaptrack: {start['heaptrack']:.2f} s)")
    print(f"{'':10}{'events':>12}{'trace':>10}{'plain':>9}{'record':>10}{'heaptrack':>11}  ratio")
    ratios = []
    for name, (command, env) in workloads(folder).items():
        bench.seconds("record", command, env)
        (events, _), size = count_events(bench.trace), tree_size(bench.trace)
        assert events >= LEAST_EVENTS, f"{name} makes only {events} events"
        best = bench.best(command, env, TURNS)
        ours, theirs = (best[way] - start[way] - best["plain"] for way in ("record", "heaptrack"))
        ratios.append(ours / theirs)
        print(
            f"{name:10}{events:12,}{size >> 20:6} MiB{best['plain']:7.2f} s"
            f"{ours:+8.2f} s{theirs:+9.2f} s{ratios[-1]:7.2f}",
            flush=True,
        )
    print(f"geometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="cs-bench-") as scratch:
        main(Path(scratch))
