# SPDX-License-Identifier: MIT
"""Starts programs to attach to, and drives tests/apps/record/service.c."""

import os
import platform
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from select import select

import pytest

from support.daemon import wait_until
from support.product import GLIBC
from support.recording import await_ready, finish

with_attaching = pytest.mark.skipif(
    platform.machine() not in ("x86_64", "aarch64") or GLIBC < (2, 34),
    reason="--pid is for x86-64 and aarch64, with glibc 2.34 or later",
)


def build_service(build, **options):
    return build.untraced("record/service.c", **{"libs": ("-ldl",), **options})


def build_watchful(build):
    # On aarch64, gcc 14 can make a faulty return from both options together.
    own = "-mbranch-protection=standard" if platform.machine() == "aarch64" else "-march=native"
    return build("record/watchful.c", flags=("-O2", own), libs=("-ldl", "-lm"))


def tell(process, *commands):
    for command in commands:
        process.stdin.write(f"{command}\n")
        process.stdin.flush()
        assert process.stdout.readline() == "done\n"


def view_so_far(tool):
    return tool.run("view", tool.trace, status=None).stdout


@contextmanager
def running(tool, *command, says_ready=True, **options):
    with subprocess.Popen(list(map(str, command)), **tool.options(**options)) as process:
        try:
            if says_ready:
                await_ready(process)
            yield process
        finally:
            process.kill()


def start_attach(tool, pid, *arguments, **options):
    return tool.start("record", "-fo", tool.trace, "--pid", pid, *arguments, **options)


def await_attached(record):
    line = record.stderr.readline()
    assert "recording process" in line, line + record.stderr.read()


@contextmanager
def attached(tool, pid, *arguments, **options):
    """Ends the recording as Ctrl-C does. Its output is then the process's result."""
    with start_attach(tool, pid, *arguments, **options) as record:
        await_attached(record)
        yield record
        record.send_signal(signal.SIGINT)
        record.result = finish(record)


def attach_briefly(tool, pid, *arguments):
    """Returns what record says."""
    with start_attach(tool, pid, "--duration", "20ms", *arguments) as record:
        return finish(record).stderr


def proc(pid, name):
    return Path(f"/proc/{pid}/{name}").read_text()


def status(pid, name):
    return proc(pid, "status").split(f"\n{name}:")[1].split()[0]


def await_call(pid, is_too_late=lambda: False):
    """Returns the process that holds it, once its signals are blocked for a call, or None."""
    while not (
        status(pid, "SigBlk").startswith("ff") and (holder := int(status(pid, "TracerPid")))
    ):
        if is_too_late():
            return None
    return holder


def kill_record_inside(tool, pid):
    """Kills record and its helper while the process makes a call for them."""
    holder = None
    # A call is short, so a busy machine may miss it and must try again.
    while not holder:
        with start_attach(tool, pid) as record:
            if holder := await_call(pid, lambda: select([record.stderr], [], [], 0)[0]):
                with suppress(ProcessLookupError):
                    os.kill(holder, signal.SIGKILL)
            record.kill()
        wait_until(lambda: list(tool.processes()) == [pid], "the rest has ended")


def resident_bytes(pid):
    """Without the buffers, which are shared and of a fixed size."""
    return int(status(pid, "RssAnon")) << 10
