# SPDX-License-Identifier: MIT
"""Servers under load, as their usual users. They listen on unix sockets alone."""

import gzip
import os
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from real.comparison import INPUTS, as_user
from support.daemon import wait_until
from support.recording import finish


def assert_served_alike(compare, serve):
    """serve(is_recorded) returns the answers, the server's result, all pids and the busy ones."""
    answers, *_ = serve(False)
    recorded_answers, result, pids, busy_pids = serve(True)
    assert recorded_answers == answers
    counts = compare.allocations_by_pid()
    assert pids <= set(counts)
    assert busy_pids and all(counts[pid] >= 10 for pid in busy_pids), counts
    compare.assert_complete(result)


def pids_in(log, pattern):
    return set(map(int, re.findall(pattern, log.read_text(), re.M)))


def fetch(path, page):
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(path))
        client.sendall(f"GET /{page} HTTP/1.1\r\nHost: test\r\nConnection: close\r\n".encode())
        client.sendall(b"Accept-Encoding: gzip\r\n\r\n")
        with client.makefile("rb") as stream:
            head, body = stream.read().split(b"\r\n\r\n", 1)
    if b"Encoding: gzip" not in head:
        return head.splitlines()[0], body
    packed = b""
    while (size := int(body[: body.index(b"\r")], 16)) > 0:
        body = body.split(b"\r\n", 1)[1]
        packed, body = packed + body[:size], body[size + 2 :]
    return head.splitlines()[0], gzip.decompress(packed)


def test_nginx_whose_workers_drop_root_and_are_replaced(compare):
    def serve(is_recorded):
        directory = compare.new_directory()
        log, page = directory / "error.log", b"<p>A line of the page.\n" * 500
        (directory / "index.html").write_bytes(page)
        user = "user www-data;" if os.geteuid() == 0 else ""
        command = ["nginx", "-p", directory, "-e", log, "-c", INPUTS / "nginx.conf", "-g", user]

        def workers():
            return pids_in(log, r"start worker process (\d+)") if log.exists() else set()

        def load():
            with ThreadPoolExecutor(8) as clients:
                pages = ["index.html", "absent"] * 2000
                return list(clients.map(lambda name: fetch(directory / "socket", name), pages))

        with compare.start(command, is_recorded, cwd=directory) as server:
            wait_until(lambda: len(workers()) == 3, "nginx has its workers")
            master = int((directory / "nginx.pid").read_text())
            answers = load()
            os.kill(master, signal.SIGHUP)
            wait_until(lambda: log.read_text().count("exited with code 0") == 3, "they have gone")
            answers += load()
            os.kill(master, signal.SIGQUIT)
            result = finish(server)
        assert answers.count((b"HTTP/1.1 200 OK", page)) == 4000
        assert len(workers()) == 6 and not re.search(r"\[(alert|crit|emerg)]", log.read_text())
        return answers, result, {master, *workers()}, pids_in(directory / "access.log", r"^\d+")

    assert_served_alike(compare, serve)
    serving = compare.report("--by=allocations", "--focus=ngx_http_*")
    assert serving["value"] >= 8000


def test_postgres_under_pgbench(compare):
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: path.stat().st_mtime)
    user = as_user("postgres")
    pristine = compare.new_directory() / "data"
    compare.run([programs / "initdb", "--no-sync", "--auth=trust", pristine], **user)

    def serve(is_recorded):
        directory = compare.new_directory()
        data, log = directory / "data", directory / "server.log"
        compare.run(["cp", "-a", pristine, data], **user)
        settings = {
            "listen_addresses": "",
            "unix_socket_directories": directory,
            "fsync": "off",
            "logging_collector": "on",
            "log_directory": directory,
            "log_filename": log.name,
            "log_min_messages": "debug2",
            "log_line_prefix": "%p:",
            "log_connections": "on",
        }
        command = [programs / "postgres", "-D", data, *(f"--{k}={v}" for k, v in settings.items())]

        def client(name, *arguments, status=0):
            env = {"PGHOST": str(directory), "PGDATABASE": "postgres"}
            return compare.run([programs / name, *arguments], status, env=env, **user)

        with compare.start(command, is_recorded, cwd=directory, **user) as server:
            wait_until(lambda: not client("pg_isready", status=None).returncode, "postgres answers")
            client("pgbench", "--initialize")
            load = ["--random-seed=1", "--no-vacuum", "--client=4"]
            client("pgbench", *load, "--transactions=1000")
            client("pgbench", *load, "--transactions=25", "--connect")
            query = "select count(*), sum(delta) from pgbench_history"
            answers = client("psql", "--no-align", "--tuples-only", "-c", query).stdout
            listed = client("psql", "-At", "-c", "select pid from pg_stat_activity").stdout
            master = int((data / "postmaster.pid").read_text().split()[0])
            client("pg_ctl", "stop", "-D", data)
            result = finish(server)
        assert answers.startswith("4100|") and "terminated by signal" not in log.read_text()
        pids = {master, *map(int, listed.split()), *pids_in(log, r"^(\d+):")}
        backends = pids_in(log, r"^(\d+):LOG: +connection authorized")
        assert len(backends) > 100
        return answers, result, pids, backends

    assert_served_alike(compare, serve)


def test_redis_which_saves_from_forked_children(compare):
    user = as_user("redis")

    def serve(is_recorded):
        directory = compare.new_directory()
        log, address = directory / "log", directory / "socket"
        command = ["redis-server", "--port", 0, "--unixsocket", address, "--logfile", log]
        command += ["--save", "", "--enable-debug-command", "yes"]

        def ask(*words):
            return compare.run(["redis-cli", "-s", address, *words], **user).stdout

        with compare.start(command, is_recorded, cwd=directory, **user) as server:
            wait_until(address.exists, "redis listens")
            ask("debug", "populate", 20000)
            load = ["-n", 10000, "-t", "set,get,incr,lpush,lpop,sadd,hset"]
            compare.run(["redis-benchmark", "-s", address, "-q", *load], **user)
            for save, done in ("bgsave", "saving"), ("bgrewriteaof", "AOF rewrite"):
                ask(save)
                ended = f"Background {done} terminated with success"
                wait_until(lambda: ended in log.read_text(), f"{save} has ended")
            answers = ask("dbsize"), ask("get", "counter:__rand_int__"), ask("get", "key:19999")
            ask("shutdown", "nosave")
            result = finish(server)
        assert answers[1:] == ("10000\n", "value:19999\n")
        pids = pids_in(log, r"^(\d+):[MC] ")
        assert len(pids) == 3
        return answers, result, pids, pids_in(log, r"^(\d+):M ")

    assert_served_alike(compare, serve)
    assert compare.report("--by=allocations", "--focus=debugCommand")["value"] >= 40000
