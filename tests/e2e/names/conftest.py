# SPDX-License-Identifier: MIT
import os
import shutil
import subprocess

import pytest

# Without these the compilers would rename the plugin's function, or move it.
PLAIN_NAMES = ("-O1", "-fno-omit-frame-pointer")


class Host:
    """tests/apps/names/host.c, running."""

    def __init__(self, process):
        self.process = process

    def send(self, command, argument=""):
        self.process.stdin.write(os.fsencode(f"{command} {argument}\0"))
        self.process.stdin.flush()
        assert self.process.stdout.readline() == b"done\n", self.process.stderr.read()
        return self

    def load(self, path):
        return self.send("load", path)

    def call(self, depth=1):
        return self.send("call", depth)

    def finish(self):
        _, errors = self.process.communicate(timeout=60)
        assert (self.process.returncode, errors) == (0, b"")


@pytest.fixture
def host_program(build):
    return build.traced("names/host.c", flags=("-O2", "-fno-omit-frame-pointer"))


@pytest.fixture
def start_host(daemon, host_program):
    started = []

    def start(*command, **options):
        started.append(
            daemon.spawn(command or [host_program], stdin=subprocess.PIPE, text=False, **options)
        )
        return Host(started[-1])

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def plugin(build, workdir):
    """Makes a copy of tests/apps/names/plugin.c's library that the test may damage."""

    def make(*flags, name="libplugin.so", **options):
        built = build.library("names/plugin.c", flags=(*PLAIN_NAMES, *flags), **options)
        return shutil.copy(built, workdir / name)

    return make
