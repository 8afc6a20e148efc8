# SPDX-License-Identifier: MIT
"""A redis on a socket in the test's directory, under load as a full cache."""

import subprocess
from contextlib import contextmanager

from support.daemon import wait_until
from support.service import running

SOCKET = "redis.sock"
QUIET = {"says_ready": False, "stdout": subprocess.DEVNULL, "stderr": subprocess.STDOUT}


def ask(tool, *command):
    client = ["redis-cli", "-s", SOCKET, *map(str, command)]
    return subprocess.check_output(client, cwd=tool.directory, text=True, timeout=60).strip()


def statistic(tool, name):
    return int(ask(tool, "info", "all").split(f"\n{name}:")[1].split()[0])


@contextmanager
def busy_redis(tool, *options):
    server = ["redis-server", "--port", 0, "--unixsocket", SOCKET, "--save", ""]
    server += ["--maxmemory", "30mb", "--maxmemory-policy", "allkeys-random", *options]
    load = [
        "redis-benchmark",
        "-s",
        SOCKET,
        "-l",
        "-c",
        4,
        "-t",
        "set,get",
        "-r",
        10**7,
        "-d",
        500,
    ]
    with running(tool, *server, **QUIET) as redis:
        wait_until((tool.directory / SOCKET).exists, "redis listens")
        with running(tool, *load, **QUIET) as clients:
            wait_until(lambda: statistic(tool, "evicted_keys"), "the cache is full")
            yield redis
            assert (redis.poll(), clients.poll()) == (None, None)
