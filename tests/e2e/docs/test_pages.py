# SPDX-License-Identifier: MIT
"""The commands in the README, the tutorial and the recipes, run as a reader would type them."""

import contextlib
import json
import os
import re
import shlex
import shutil
import socket
import time

import pytest

from support.daemon import NO_GROUP, Daemon, wait_until
from support.examples import EXAMPLES, pkg_config_env
from support.product import SOURCE
from support.recording import free_ports
from support.service import with_attaching
from support.transcript import Command, Shell, commands_in

PREAMBLE, *SECTIONS = re.split(r"^## ", (SOURCE / "doc" / "recipes.md").read_text(), flags=re.M)
RECIPES = {section.splitlines()[0]: section for section in SECTIONS}
# It is about one release of a program, so make check-real follows it.
REAL_HUNT = "## A hunt in a real program"
SERVICE = "A systemd service, traced on demand"
FLEET = "A fleet that streams samples"
ATTACHING = ("A systemd service that grows", FLEET)


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Reader:
    """Has the product installed, a copy of the examples, and LTTng's daemons to themselves."""

    def __init__(self, directory, daemon, product):
        self.ports = free_ports(3)
        self.commands = directory / "bin"
        self.commands.mkdir(0o755)
        self.add_options("lttng", "--no-sessiond", NO_GROUP)
        relay = zip(("control", "data", "live"), self.ports)
        self.add_options("lttng-relayd", *(f"--{x}-port=tcp://127.0.0.1:{n}" for x, n in relay))
        for example in EXAMPLES.iterdir():
            shutil.copy(example, directory)
        libraries = filter(None, [str(product.lib), daemon.env.get("LD_LIBRARY_PATH")])
        env = {
            **{name: value for name, value in daemon.env.items() if not name.startswith("XDG_")},
            **pkg_config_env(product),
            "PATH": f"{self.commands}:{product.tool.parent}:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": ":".join(libraries),
            "LTTNG_UST_REGISTER_TIMEOUT": "60000",
            "WORKSTATION": f"127.0.0.1:{self.ports[0]}:{self.ports[1]}",
            "SYSROOT": "/",
            "SAMPLE": "1",
            "TIME": "500ms",
        }
        self.shell = Shell(directory, env)

    def add_command(self, name, text):
        script = self.commands / name
        script.write_text(f"#!/bin/sh\n{text}\n")
        script.chmod(0o755)

    def add_options(self, name, *options):
        self.add_command(name, f'exec {shlex.join([shutil.which(name), *options])} "$@"')

    def follow(self, commands):
        assert commands
        for command in commands:
            fault = self.shell.fault_in(command)
            # A trigger writes its snapshot when it gets to it.
            deadline = time.monotonic() + 60 * command.text.startswith("babeltrace2 snapshots")
            while fault and time.monotonic() < deadline:
                time.sleep(0.1)
                fault = self.shell.fault_in(command)
            assert not fault, fault
            if command.text.startswith("lttng-relayd"):
                wait_until(lambda: all(map(is_listening, self.ports)), "the relay daemon listens")

    def start_service(self, section):
        """Stands in for systemd, which starts the program with the unit's Environment."""
        variables = " ".join(re.findall(r"^    Environment=(.*)", section, re.M))
        self.shell.run("rm -f service.log")
        self.shell.run(f"env SERVICE=1 {variables} ./robot 2>service.log &")
        self.add_command("systemctl", f"echo {self.shell.run('echo $!')[1]}")
        wait_until(lambda: self.shell.run("grep Running service.log")[0] == 0, "the service runs")


@pytest.fixture
def reader(workdir, product):
    with Daemon(workdir / "home", product) as daemon:
        someone = Reader(workdir, daemon, product)
        with contextlib.closing(someone.shell):
            yield someone


@pytest.mark.parametrize(
    "title", [pytest.param(x, marks=with_attaching) if x in ATTACHING else x for x in RECIPES]
)
def test_recipe(reader, title):
    reader.follow(commands_in(PREAMBLE))
    if title in (SERVICE, *ATTACHING):
        reader.start_service(RECIPES[title])
    reader.follow(commands_in(RECIPES[title]))


@with_attaching
def test_a_fleets_report_is_the_sum_of_its_services(reader):
    relay, *on_each_host, _ = commands_in(RECIPES[FLEET])
    reader.follow([*commands_in(PREAMBLE), relay])
    for count in (1, 2):
        reader.start_service("")
        reader.follow(on_each_host)
        _, folded = reader.shell.run("lttng-callstack report fleet --by live --format folded")
        assert re.findall(r"log_overrun.* (\d+)$", folded, re.M) == [str(80 * count)]


@pytest.mark.parametrize("title", ["Only the events under a function", "Snapshots"])
def test_the_preload_library_can_stand_in_for_the_others(reader, title):
    reader.follow(commands_in(PREAMBLE))
    reader.shell.run("HEAP=liblttng-ust-callstack-preload.so")
    reader.follow(commands_in(RECIPES[title]))


def up_to_the_trace(text):
    commands = commands_in(text)
    start = next(n for n, each in enumerate(commands) if each.text.startswith("lttng create"))
    end = [each.text for each in commands].index("lttng destroy")
    return commands[start : end + 1]


def assert_nothing_is_missing(reader, directory, trace):
    workers = (directory / "workers").read_text().split()
    _, counted = reader.shell.run(
        f"babeltrace2 {trace} | grep -F 'size = 4321,' | grep -o 'vpid = [0-9]*, vtid = [0-9]*,'"
        " | sort | uniq -c"
    )
    assert sorted(line.strip() for line in counted.splitlines()) == sorted(
        f"100000 vpid = {pid}, vtid = {pid}," for pid in workers
    )
    status, output = reader.shell.run(
        f"lttng-callstack report {trace} --by=allocations --focus=serve --format=json 2>/dev/null"
    )
    report = json.loads(output)
    assert (status, report["value"], report["trace"]["lost_events"]) == (0, 300000, 0)


@pytest.fixture
def server(build):
    return build("docs/forking_server.c")


def test_the_readmes_session_holds_a_busy_program_that_forks(reader, workdir, server):
    shutil.copy(server, reader.commands / "sqlite3")
    reader.follow(up_to_the_trace((SOURCE / "README").read_text()))
    assert_nothing_is_missing(reader, workdir, "~/lttng-traces")


def test_lttngs_own_wrappers_hold_a_busy_program_that_forks(reader, workdir, server):
    reader.follow(commands_in(PREAMBLE))
    shutil.copy(server, workdir / "robot")
    reader.follow(commands_in(RECIPES["Every allocation of every process"]))
    assert_nothing_is_missing(reader, workdir, "trace")


def test_the_service_recipe_holds_busy_workers(reader, workdir, server):
    shutil.copy(server, workdir / "robot")
    reader.add_command("sleep", f"touch go; until [ -e done ]; do {shutil.which('sleep')} .1; done")
    reader.start_service(RECIPES[SERVICE])
    reader.follow(up_to_the_trace(RECIPES[SERVICE]))
    assert_nothing_is_missing(reader, workdir, "trace")


@pytest.mark.parametrize("page", ["README", "doc/tutorial.md"])
def test_page(reader, page):
    reader.follow(commands_in((SOURCE / page).read_text().split(REAL_HUNT)[0]))


def test_every_page_that_is_mentioned_exists():
    pages = [SOURCE / "README", SOURCE / "CONTRIBUTING", *(SOURCE / "doc").glob("*.md")]
    named = {name for page in pages for name in re.findall(r"[\w-]+\.(?:md|png)", page.read_text())}
    assert named == {path.name for path in (SOURCE / "doc").glob("*.*")} - {"local.mk"}


def test_a_wrong_page_is_caught(reader):
    page = "Text\n\n    $ echo one; \\\n        echo two\n    o[...]\n    two\n    $ true\n"
    right, last = commands_in(page)
    assert last == Command("true", []) and reader.shell.fault_in(right) is None
    assert "did not print: one" in reader.shell.fault_in(Command(right.text, ["two", "one"]))
    assert "exited with 1" in reader.shell.fault_in(Command("false", []))
