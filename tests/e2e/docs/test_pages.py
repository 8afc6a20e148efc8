"""The commands in the README, the tutorial and the recipes, run as a reader would type them."""

import contextlib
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
from support.transcript import Command, Shell, commands_in

PREAMBLE, *SECTIONS = re.split(r"^## ", (SOURCE / "doc" / "recipes.md").read_text(), flags=re.M)
RECIPES = {section.splitlines()[0]: section for section in SECTIONS}


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Reader:
    """Has the product installed, a copy of the examples, and LTTng's daemons to themselves."""

    def __init__(self, folder, daemon, product):
        self.ports = free_ports(3)
        self.commands = folder / "bin"
        self.commands.mkdir(0o755)
        self.add_options("lttng", "--no-sessiond", NO_GROUP)
        relay = zip(("control", "data", "live"), self.ports)
        self.add_options("lttng-relayd", *(f"--{x}-port=tcp://127.0.0.1:{n}" for x, n in relay))
        for example in EXAMPLES.iterdir():
            shutil.copy(example, folder)
        libraries = filter(None, [str(product.lib), daemon.env.get("LD_LIBRARY_PATH")])
        env = {
            **{name: value for name, value in daemon.env.items() if not name.startswith("XDG_")},
            **pkg_config_env(product),
            "PATH": f"{self.commands}:{product.tool.parent}:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": ":".join(libraries),
            "LTTNG_UST_REGISTER_TIMEOUT": "60000",
            "WORKSTATION": f"127.0.0.1:{self.ports[0]}:{self.ports[1]}",
            "SYSROOT": "/",
        }
        self.shell = Shell(folder, env)

    def add_options(self, name, *options):
        script = self.commands / name
        script.write_text(f'#!/bin/sh\nexec {shlex.join([shutil.which(name), *options])} "$@"\n')
        script.chmod(0o755)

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

    def start_service(self, variable):
        """Stands in for systemd, which starts the program with the unit's Environment."""
        self.shell.run(f"env {variable} ./robot 2>service.log &")
        wait_until(lambda: self.shell.run("grep Running service.log")[0] == 0, "the service runs")


@pytest.fixture
def reader(workdir, product):
    with Daemon(workdir / "home", product) as daemon:
        someone = Reader(workdir, daemon, product)
        with contextlib.closing(someone.shell):
            yield someone


@pytest.mark.parametrize("title", RECIPES)
def test_recipe(reader, title):
    reader.follow(commands_in(PREAMBLE))
    for variable in re.findall(r"^    Environment=(.*)", RECIPES[title], re.M):
        reader.start_service(variable)
    reader.follow(commands_in(RECIPES[title]))


@pytest.mark.parametrize("page", ["README", "doc/tutorial.md"])
def test_page(reader, page):
    reader.follow(commands_in((SOURCE / page).read_text()))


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
