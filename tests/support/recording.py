# SPDX-License-Identifier: MIT
"""Runs the tool as a user would, and reads its traces without its help."""

import heapq
import os
import re
import signal
import socket
import subprocess
import uuid
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path

import pytest

from support.daemon import ordinary_user, wait_until
from support.packed import packed_events, read_recorded
from support.trace import StackIds, read_events

HEAP = ("lttng_ust_libc:", "lttng_ust_callstack_libc:")
BOTH_WAYS = pytest.mark.parametrize("packing", [[], ["--no-compact"]], ids=["packed", "ordinary"])
INHERITED = ("PATH", "LD_LIBRARY_PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS")
PORT_OWNERS = {}
BOOKKEEPING = (
    "lttng_ust_callstack:",
    "lttng_ust_statedump:",
    "lttng_ust_lib:",
    "lttng_ust_callstack_resident:",
)


class Tool:
    """lttng-callstack in a directory of its own, which is also its home."""

    def __init__(self, path, directory):
        self.path = path
        self.directory = directory
        self.tag = f"CALLSTACK_TEST={uuid.uuid4().hex}"
        self.env = {
            **{key: os.environ[key] for key in INHERITED if key in os.environ},
            "HOME": str(directory),
            "TERM": "xterm",
            **dict([self.tag.split("=")]),
        }
        self.trace = directory / "trace"

    def options(self, env=None, as_ordinary_user=False, **options):
        user = ordinary_user() if as_ordinary_user else {}
        return {
            "cwd": self.directory,
            "env": {**self.env, **(env or {})},
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "text": True,
            "start_new_session": True,
            **user,
            **options,
        }

    @contextmanager
    def start(self, *arguments, through=(), **options):
        command = list(map(str, [*through, self.path, *arguments]))
        with subprocess.Popen(command, **self.options(**options)) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

    def run(self, *arguments, status=0, input=None, **options):
        """A status of None accepts any."""
        with self.start(*arguments, **options) as process:
            return finish(process, status, input)

    def record(self, *arguments, **options):
        result = self.run("record", "-o", self.trace, *arguments, **options)
        assert not self.processes()
        return Recording(self.trace, result)

    def processes(self):
        """The names of all that it started and that still run, by pid."""
        found = {}
        for directory in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if self.tag.encode() in (directory / "environ").read_bytes():
                    found[int(directory.name)] = (directory / "comm").read_text().strip()
        return found

    def end_processes(self):
        for pid in self.processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def finish(process, status=0, input=None):
    stdout, stderr = process.communicate(input, timeout=200)
    assert status in (None, process.returncode), f"status {process.returncode}: {stdout}{stderr}"
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def await_ready(process):
    """Reads the line that tests/apps/record/work.c prints, and returns its pid."""
    word, pid = process.stdout.readline().split()
    assert word == "ready"
    return int(pid)


def free_ports(count):
    """The kernel may offer a port again until it is bound, so each is given out only once."""
    ports, token = [], object()
    while len(ports) < count:
        with socket.create_server(("127.0.0.1", 0)) as server:
            port = server.getsockname()[1]
        if port not in ports and PORT_OWNERS.setdefault(port, token) is token:
            ports.append(port)
    return ports


def is_listening(port):
    with open("/proc/net/tcp") as table:
        return f"0100007F:{port:04X} 00000000:0000 0A" in table.read()


@contextmanager
def relay_process(directory):
    """Gives the URL and the process of a relay daemon that writes to relay/ in the directory."""
    control, data, _ = ports = free_ports(3)
    command = ["lttng-relayd", "--output", directory / "relay"]
    for option, port in zip(("-C", "-D", "-L"), ports):
        command += [option, f"tcp://127.0.0.1:{port}"]
    # Root's relays would otherwise race for one set of port files, from LTTng 2.14 on.
    with subprocess.Popen(
        command, env={"HOME": str(directory), "LTTNG_RUNDIR": str(directory)}
    ) as process:
        try:
            wait_until(lambda: is_listening(control) and is_listening(data), "the relay listens")
            yield f"net://127.0.0.1:{control}:{data}", process
        finally:
            process.terminate()
            process.send_signal(signal.SIGCONT)


@contextmanager
def relay(directory):
    with relay_process(directory) as (url, _):
        yield url


def with_small_directory(directory, size, then=":"):
    """Runs the rest of a command line where the directory is a tmpfs of that size."""
    namespace = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    unshare = ["unshare", "--mount", *namespace]
    if subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("this user may not make a mount namespace")
    script = (
        f'mount -t tmpfs -o size={size} small {directory} && "$@"; status=$?; {then}; exit $status'
    )
    return [*unshare, "sh", "-c", script, "sh"]


def tree_size(directory):
    return sum(path.stat().st_size for path in directory.rglob("*") if path.is_file())


def count_events(path):
    """Quicker than reading them. Returns those recorded, and those that the trace says are lost."""
    command = ["babeltrace2", "-i", "ctf", path, "-c", "sink.utils.counter", "-p", "step=+0"]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return tuple(
        int(re.search(rf"(\d+) {kind} message", text)[1]) for kind in ("Event", "Discarded event")
    )


@cache
def function_at(path, address):
    """The outermost of the functions that were inlined there."""
    command = ["addr2line", "-f", "-i", "-e", path, hex(address)]
    return subprocess.check_output(command, text=True).splitlines()[-2]


class Recording:
    def __init__(self, path, result=None):
        self.path = path
        self.result = result

    def ordinary_events(self):
        """The packer's own directory has none, and babeltrace2 is slow to print its bytes."""
        directories = [path.parent for path in Path(self.path).rglob("metadata")]
        wanted = [
            directory
            for directory in directories
            if not directory.name.startswith("lttng-callstack-")
        ]
        events = read_events(*wanted) if wanted else ()
        return [event for event in events if not event.name.startswith("lttng_ust_callstack_pack")]

    @cached_property
    def everything(self):
        """Each event gains its resolved stack and the modules that its process then had."""
        ids, modules, events = StackIds(), {}, self.ordinary_events()
        if packed_events(self.path):
            events = list(heapq.merge(read_recorded(self.path), events, key=lambda e: e.time))
        for event in events:
            if event.name == "lttng_ust_callstack:module":
                modules[event["vpid"]] = (event, *modules.get(event["vpid"], ()))
            event.modules = modules.get(event["vpid"], ())
            values = [
                value
                for name, value in event.fields.items()
                if name.startswith("_app_callstack_") and not name.endswith("_tag")
            ]
            event.resolved = ids.resolve(values[0]) if values and values[0] else None
            event.resolved = getattr(event, "recorded_stack", event.resolved)
        return events

    @property
    def events(self):
        return [event for event in self.everything if not event.name.startswith(BOOKKEEPING)]

    def named(self, name):
        return [event for event in self.events if event.name == name]

    @property
    def providers(self):
        return {event.name.split(":")[0] for event in self.events}

    def allocations(self, size):
        heap = (event for event in self.events if event.name.startswith(HEAP))
        return [event for event in heap if event.fields.get("size") == size]

    def allocation(self, size):
        (event,) = self.allocations(size)
        return event

    def leaked_sizes(self, low, high):
        live = {}
        for event in self.events:
            if not event.name.startswith(HEAP):
                continue
            pid = event["vpid"]
            if event.name.endswith(":free"):
                live.pop((pid, event["ptr"]), None)
                continue
            live.pop((pid, event.fields.get("in_ptr")), None)
            live[pid, event.fields.get("ptr") or event.fields.get("out_ptr")] = event["size"]
        return sorted(size for size in live.values() if low <= size < high)

    @staticmethod
    def functions(event, count):
        """The innermost frames' names, by the trace's own module events and addr2line."""
        names = []
        for word in event.resolved.frames[:count]:
            address = int(word, 16) - 1
            module = next(m for m in event.modules if 0 <= address - m["start"] < m["size"])
            names.append(function_at(module["path"], address - module["bias"]))
        return names


@pytest.fixture
def tool(product, workdir):
    made = Tool(product.tool, workdir)
    yield made
    made.end_processes()


@pytest.fixture(scope="session")
def work(build):
    return build.traced("record/work.c", flags=("-O1",))


@pytest.fixture(scope="session")
def bare_work(build):
    return build.untraced("record/work.c", flags=("-O1",))
