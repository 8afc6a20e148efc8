# SPDX-License-Identifier: MIT
"""--by resident on real programs, against the kernel's figures and the cure itself."""

import os
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pytest import approx

from real.comparison import INPUTS
from real.test_servers import fetch, pids_in
from support import redis
from support.daemon import wait_until
from support.recording import Tool, await_ready, finish
from support.resident import MIB, assert_explained, cures, kernels, split, under
from support.service import tell

# Long enough for a page list of the idle program to be taken.
SETTLING_SECONDS = 2


@pytest.fixture
def tool(product, workdir):
    made = Tool(product.tool, workdir)
    yield made
    made.end_processes()


def recording(tool, *command):
    return tool.start("record", "--resident", "--max-size=1G", "-o", tool.trace, "--", *command)


def settle():
    """Returns the option for a report on this moment."""
    time.sleep(SETTLING_SECONDS)
    now = time.time()
    return (
        f"--end={time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(now))}.{int(now % 1 * 1000):03}"
    )


def test_python_after_a_burst(tool):
    with recording(tool, "/usr/bin/python3", INPUTS / "burst.py") as record:
        pid = await_ready(record)
        moment = settle()
        rss, before = kernels(pid), kernels(pid, "Anonymous")
        tell(record, "trim")
        after = kernels(pid, "Anonymous")
        finish(record, input="")
    answer = split(tool, moment)
    assert_explained(answer)
    assert answer["value"] == approx(rss, rel=0.01) and answer["resident"]["live"] < rss / 10
    assert before - after == approx(cures(answer)["malloc_trim"], rel=0.1)
    assert "The heap explains only" in tool.run("report", tool.trace).stdout


def fill_and_empty(tool, keep):
    """Deletes the keys whose numbers fail the condition, which is in Lua."""
    wait_until((tool.directory / redis.SOCKET).exists, "redis listens")
    redis.ask(tool, "debug", "populate", 400000, "key", 500)
    script = f"for n = 0, 399999 do if not ({keep}) then redis.call('del', 'key:' .. n) end end"
    redis.ask(tool, "eval", script, 0)
    return redis.statistic(tool, "process_id")


def redis_server(*settings):
    options = ["--port", 0, "--unixsocket", redis.SOCKET, "--save", "", "--logfile", "log"]
    return ["env", *settings, "redis-server", *options, "--enable-debug-command", "yes"]


def test_redis_after_deleting_scattered_keys(tool):
    with recording(tool, *redis_server("MALLOC_CONF=dirty_decay_ms:0")) as record:
        pid = fill_and_empty(tool, "n % 8 == 0")
        moment, rss = settle(), kernels(pid)
        redis.ask(tool, "shutdown", "nosave")
        finish(record)
    answer = split(tool, moment, by="pinned")
    assert_explained({**answer, "value": answer["page_list"]["total"]})
    assert answer["page_list"]["total"] == approx(rss, rel=0.02)
    assert answer["value"] > 3 * answer["resident"]["live"] > 75 * MIB
    assert under(answer, "debugCommand") > 0.95 * answer["value"]


def test_redis_after_deleting_its_newer_keys(tool):
    """With its default decay, jemalloc would give the pages back while the test measures them."""
    with recording(tool, *redis_server("MALLOC_CONF=dirty_decay_ms:-1")) as record:
        pid = fill_and_empty(tool, "n < 40000")
        moment, rss, before = settle(), kernels(pid), kernels(pid, "Anonymous")
        redis.ask(tool, "shutdown", "nosave")
        finish(record)
    answer = split(tool, moment)
    assert_explained(answer)
    assert answer["value"] == approx(rss, rel=0.02)
    (cure,) = answer["page_list"]["cures"]
    (setting,) = re.findall(r"MALLOC_CONF=\S+", cure["message"])
    with redis.running(tool, *redis_server(setting), **redis.QUIET):
        after = kernels(fill_and_empty(tool, "n < 40000"), "Anonymous")
    assert before - after == approx(cure["bytes"], rel=0.1)


def test_nginxs_workers(tool):
    directory, log = tool.directory, tool.directory / "error.log"
    (directory / "index.html").write_bytes(b"<p>A line of the page.\n" * 500)
    user = "user www-data;" if os.geteuid() == 0 else ""
    command = ["nginx", "-p", directory, "-e", log, "-c", INPUTS / "nginx.conf", "-g", user]

    def workers():
        return pids_in(log, r"start worker process (\d+)") if log.exists() else set()

    with recording(tool, *command) as record:
        wait_until(lambda: len(workers()) == 3, "nginx has its workers")
        with ThreadPoolExecutor(8) as clients:
            list(clients.map(lambda _: fetch(directory / "socket", "index.html"), range(2000)))
        moment, master = settle(), int((directory / "nginx.pid").read_text())
        shares = sum(kernels(pid, "Pss") for pid in (master, *workers()))
        os.kill(master, signal.SIGQUIT)
        finish(record)
    answer = split(tool, moment)
    assert_explained(answer)
    assert (
        answer["page_list"]["processes"] == 4 and answer["page_list"]["rss"] > 2 * answer["value"]
    )
    assert answer["value"] == approx(shares, rel=0.05)
    assert under(answer, "ngx_init_cycle") and under(answer, "ngx_spawn_process") != answer["value"]
