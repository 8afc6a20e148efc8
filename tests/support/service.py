"""Starts programs to attach to, and drives tests/apps/record/service.c."""

import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

from support.recording import await_ready, finish


def build_service(build, **options):
    return build.untraced("record/service.c", **{"libs": ("-ldl",), **options})


def build_watchful(build):
    return build("record/watchful.c", flags=("-O2", "-march=native"), libs=("-ldl", "-lm"))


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


def resident_bytes(pid):
    """Without the buffers, which are shared and of a fixed size."""
    return int(Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0]) << 10
