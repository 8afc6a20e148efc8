# SPDX-License-Identifier: MIT
"""What record --sample 512K costs: programs that do little but allocate, and redis under load."""

import contextlib
import os
import re
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.one_core import PINNED, cpu_seconds
from bench.programs import programs

TOOL = Path(os.environ["CALLSTACK_BUILD_DIR"]) / "lttng-callstack"
SECONDS = float(os.environ.get("BENCH_SECONDS", "30"))
MOST_FOR_PROGRAMS = 1.1
MOST_FOR_REDIS = 0.02
ROUND_TRIPS = 20_000


def recorded(directory, name):
    return [TOOL, "record", "--sample=512K", "--max-size=1G", "-f", "-o", directory / name, "--"]


def bench_programs(directory, env):
    print(f"{'':18}{'untraced':>10}{'again':>8}{'sampled':>9}   at most {MOST_FOR_PROGRAMS}")
    for name, (command, variables) in programs(10).items():
        ways = [([], []), ([], []), (recorded(directory, "trace"), [])]
        plain, again, sampled = cpu_seconds(ways, command, {**env, **variables})
        ratio = 2 * sampled / (plain + again)
        verdict = "" if ratio <= MOST_FOR_PROGRAMS else "   MISSED"
        print(f"{name:18}{plain:9.2f}s{again / plain:8.2f}{ratio:9.2f}{verdict}", flush=True)


def answers(path):
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(path)) == 0


@contextlib.contextmanager
def redis(prefix, path, env):
    command = [*prefix, *PINNED, "redis-server", "--port", "0", "--unixsocket", path, "--save", ""]
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=env, cwd=path.parent, **options) as server:
        try:
            while not answers(path):
                assert server.poll() is None, server.stderr.read()
                time.sleep(0.05)
            yield path
        finally:
            server.send_signal(signal.SIGTERM)
        log = server.stderr.read()
        assert not prefix or "none lost" in log, log


def server_seconds(path):
    text = subprocess.check_output(["redis-cli", "-s", path, "info", "cpu"], text=True)
    return sum(map(float, re.findall(r"^used_cpu_(?:sys|user):([\d.]+)", text, re.M)))


def seconds_for_a_load(path, pipeline):
    """The server's own CPU time, which bounds its throughput."""
    load = ["-t", "set,get", "-n", ROUND_TRIPS * pipeline, "-r", 100_000, "-d", 100, "-P", pipeline]
    before = server_seconds(path)
    subprocess.check_output(["redis-benchmark", "-s", path, "--csv", *map(str, load)])
    return server_seconds(path) - before


def print_loss(title, servers, pipeline):
    ratios, end = [], time.monotonic() + SECONDS
    with ThreadPoolExecutor() as pool:
        while len(ratios) < 3 or time.monotonic() < end:
            untraced, traced = pool.map(seconds_for_a_load, servers, [pipeline] * 2)
            ratios.append(untraced / traced)
    loss = 1 - statistics.median(ratios)
    error = 2.5 * statistics.stdev(ratios) / len(ratios) ** 0.5
    verdict = "" if loss <= MOST_FOR_REDIS else "   MISSED"
    print(f"{title} loses {loss:.1%} +/- {error:.1%} of its throughput", end="")
    print(f"   at most {MOST_FOR_REDIS:.0%}{verdict}", flush=True)


def bench_redis(directory, env):
    with redis([], directory / "plain", env) as plain:
        with redis(recorded(directory, "redis"), directory / "sampled", env) as sampled:
            print_loss("redis", (plain, sampled), 1)
            print_loss("With 16 requests at a time, it", (plain, sampled), 16)


def main(names):
    parts = {"programs": bench_programs, "redis": bench_redis}
    for program in ("redis-server", "redis-benchmark", "sqlite3"):
        if not shutil.which(program):
            sys.exit(f"{program} is missing. Run: build-aux/install-packages bench")
    with tempfile.TemporaryDirectory() as directory:
        env = {**os.environ, "XDG_STATE_HOME": directory, "DEBUGINFOD_URLS": ""}
        for name, part in parts.items():
            if name in names or not names:
                part(Path(directory), env)


if __name__ == "__main__":
    main(sys.argv[1:])
