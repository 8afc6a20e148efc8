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
from pathlib import Path

from bench.programs import programs
from bench.turns import Runner, mean_seconds

TOOL = Path(os.environ["CALLSTACK_BUILD_DIR"]) / "lttng-callstack"
SECONDS = float(os.environ.get("BENCH_SECONDS", "30"))
MOST_FOR_PROGRAMS = 1.1
MOST_FOR_REDIS = 0.02
REQUESTS = 30_000
# The program's own time, without the tenth of a second in which record starts and ends a daemon.
ANNOUNCE_AND_WAIT = ["sh", "-c", 'echo $$; read _; "$@" >/dev/null; echo $?', "sh"]


def recorded(folder, name):
    return [TOOL, "record", "--sample=512K", "--max-size=1G", "-f", "-o", folder / name, "--"]


class Started:
    """A command whose pid is that of its shell, and which is let go once record is ready."""

    def __init__(self, command, env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, env=env, text=True, **pipes)
        self.pid = int(self.process.stdout.readline())
        self.process.stdin.write("\n")
        self.process.stdin.flush()

    def wait(self):
        self.output, self.log = self.process.communicate()


class ShellRunner(Runner):
    def take_turn(self):
        try:
            super().take_turn()
        except ProcessLookupError:
            # It ended just as its last turn did, and record has reaped it.
            self.finish()
            self.times.append(self.elapsed)


def runner_of(prefix, command, env):
    def check(ended):
        assert ended.output == "0\n" and (not prefix or "none lost" in ended.log), ended.log

    return ShellRunner(lambda: Started([*prefix, *ANNOUNCE_AND_WAIT, *command], env), check)


def bench_programs(folder, env):
    print(f"{'':18}{'untraced':>10}{'sampled':>10}{'ratio':>8}   at most {MOST_FOR_PROGRAMS}")
    for name, (command, variables) in programs(6).items():
        prefixes = ([], recorded(folder, "trace"))
        runners = [runner_of(prefix, command, {**env, **variables}) for prefix in prefixes]
        plain, sampled = mean_seconds(runners, max(round(SECONDS / 15), 1))
        verdict = "" if sampled <= MOST_FOR_PROGRAMS * plain else "   MISSED"
        print(f"{name:18}{plain:9.2f}s{sampled:9.2f}s{sampled / plain:8.2f}{verdict}", flush=True)


def answers(path):
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(path)) == 0


@contextlib.contextmanager
def redis(prefix, path, env):
    command = [*prefix, "redis-server", "--port", "0", "--unixsocket", path, "--save", ""]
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


def requests_a_second(path):
    """Pipelined, so that the server is the limit, and spends its time on commands."""
    load = ["-t", "set,get", "-n", REQUESTS, "-r", 100_000, "-d", 100, "-P", 16, "--csv"]
    text = subprocess.check_output(["redis-benchmark", "-s", path, *map(str, load)], text=True)
    return statistics.harmonic_mean(map(float, re.findall(r'^"[SG]ET","([\d.]+)"', text, re.M)))


def bench_redis(folder, env):
    with redis([], folder / "plain", env) as plain:
        with redis(recorded(folder, "redis"), folder / "sampled", env) as sampled:
            ratios, end = [], time.monotonic() + SECONDS
            while len(ratios) < 3 or time.monotonic() < end:
                a, b, c, d = map(requests_a_second, (plain, sampled, sampled, plain))
                ratios.append((b + c) / (a + d))
    loss = 1 - statistics.median(ratios)
    error = 2.5 * statistics.stdev(ratios) / len(ratios) ** 0.5
    verdict = "" if loss <= MOST_FOR_REDIS else "   MISSED"
    print(f"redis loses {loss:.1%} +/- {error:.1%} of its throughput", end="")
    print(f"   at most {MOST_FOR_REDIS:.0%}{verdict}")


def main(names):
    parts = {"programs": bench_programs, "redis": bench_redis}
    for program in ("redis-server", "redis-benchmark", "sqlite3"):
        if not shutil.which(program):
            sys.exit(f"{program} is missing. Run: build-aux/install-packages bench")
    with tempfile.TemporaryDirectory() as folder:
        env = {**os.environ, "XDG_STATE_HOME": folder, "DEBUGINFOD_URLS": ""}
        for name, part in parts.items():
            if name in names or not names:
                part(Path(folder), env)


if __name__ == "__main__":
    main(sys.argv[1:])
