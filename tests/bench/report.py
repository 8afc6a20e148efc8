"""report's time beside babeltrace2's, and its memory. doc/performance.md gives the method."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from bench.record import TOOL, TURNS, workloads
from support.build import Builder
from support.recording import count_events

MOST_TIME = 1.3


def measure(command, folder):
    """Wall seconds, processor seconds and the most MiB resident."""
    start = time.perf_counter()
    # Through time(1), since a child of this process would start with its resident size.
    timed = ["/usr/bin/time", "--format=%U %S %M", f"--output={folder}/usage", *command]
    subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
    elapsed = time.perf_counter() - start
    user, system, kibibytes = map(float, (folder / "usage").read_text().split())
    return elapsed, user + system, kibibytes / 1024


def compare(name, command, env, form, folder):
    trace = folder / "trace"
    record = [TOOL, "record", "--heap", "--stacks", form, "--max-size=8G", "-o", trace, "--"]
    subprocess.run([*record, *command], env={**os.environ, **env}, capture_output=True, check=True)
    ways = (["babeltrace2", "-o", "dummy", trace], [TOOL, "report", trace])
    runs = [[measure(way, folder) for way in ways] for _ in range(TURNS)]
    theirs, ours = ([min(column) for column in zip(*way)] for way in zip(*runs))
    ratio = ours[0] / theirs[0]
    print(
        f"{name:10}{form:6}{count_events(trace)[0]:12,}{theirs[0]:11.2f} s{ours[0]:7.2f} s"
        f"{ratio:7.2f}{ours[1] / theirs[1]:11.2f}{ours[2]:7.0f} MiB"
        f"{'  misses ' + str(MOST_TIME) if ratio > MOST_TIME else ''}",
        flush=True,
    )
    shutil.rmtree(trace)


def main(folder):
    os.environ.update(XDG_STATE_HOME=str(folder), DEBUGINFOD_URLS="")
    churn = Builder(folder / "apps")("report/churn.c")
    print(f"\n{'':16}{'events':>12}{'babeltrace2':>13}{'report':>9}  ratio  CPU ratio     memory")
    for form in ("id", "user"):
        for allocations in (500_000, 5_000_000):
            compare("churn", [churn, str(allocations)], {}, form, folder)
    for name, (command, env) in workloads(folder).items():
        compare(name, command, env, "id", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="cs-bench-") as scratch:
        main(Path(scratch))
