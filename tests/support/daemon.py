# SPDX-License-Identifier: MIT
"""A private session daemon, its sessions, and programs run under it."""

import itertools
import os
import pwd
import re
import shutil
import subprocess
import time

from support.product import PROVIDER
from support.target import TARGET
from support.trace import read_events

# Members of the tracing group would otherwise be sent to the machine's root daemon.
NO_GROUP = "--group=lttng-callstack-tests"


def ordinary_user():
    """Arguments for subprocess that drop root's rights, if we have them."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def version_of(program):
    text = subprocess.check_output([program, "--version"], text=True)
    return tuple(map(int, re.search(r"(\d+)\.(\d+)", text).groups()))


def lttng_version():
    return version_of("lttng")


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"timed out waiting until {what}"
        time.sleep(0.01)


class Daemon:
    """Never runs as root, whose run directory LTTng 2.13 fixes. Root's programs still find it."""

    def __init__(self, home, product):
        self.home = home
        self.product = product
        self.sessions = []
        self.numbers = itertools.count()
        home.mkdir()
        home.chmod(0o777)
        self.env = {**os.environ, "LTTNG_HOME": str(home), "HOME": str(home)}
        # LTTng would write CTF 2 from 2.15 on, and the tests read traces back with babeltrace2.
        if version_of("babeltrace2") < (2, 1):
            self.env["LTTNG_SESSIOND_DEFAULT_TRACE_FORMAT"] = "ctf-1.8"

    def __enter__(self):
        options = TARGET.daemon_options(self.home)
        self.process = subprocess.Popen(
            ["lttng-sessiond", "--no-kernel", "--quiet", NO_GROUP, *options],
            env=self.env,
            cwd="/",
            stdin=subprocess.DEVNULL,
            **ordinary_user(),
        )
        wait_until(lambda: self.lttng("list", check=False).returncode == 0, "the daemon answers")
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def lttng(self, *arguments, check=True):
        result = subprocess.run(
            ["lttng", "--no-sessiond", NO_GROUP, *map(str, arguments)],
            env=self.env,
            cwd="/",
            capture_output=True,
            text=True,
            timeout=120,
            **ordinary_user(),
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    def create(self, *arguments):
        """A session with no channel yet."""
        self.sessions.append(Session(self, f"s{next(self.numbers)}", arguments))
        return self.sessions[-1]

    def start(self, *contexts, events="test:*", **channel_options):
        """A started session with one lossless channel."""
        session = self.create()
        session.channel(*contexts, events=events, **channel_options)
        return session.start()

    def destroy_sessions(self):
        for session in self.sessions:
            self.lttng("destroy", session.name, check=False)
            shutil.rmtree(session.path, ignore_errors=True)
        self.sessions.clear()

    def spawn(self, command, preload=(PROVIDER,), env=None, as_ordinary_user=False, **options):
        library_path = filter(None, [str(self.product.lib), self.env.get("LD_LIBRARY_PATH")])
        traced_env = {
            **self.env,
            "LD_LIBRARY_PATH": ":".join(library_path),
            "LD_PRELOAD": " ".join(map(str, preload)),
            "LTTNG_UST_ALLOW_BLOCKING": "1",
            "LTTNG_UST_REGISTER_TIMEOUT": "60000",
            **(env or {}),
        }
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        user = ordinary_user() if as_ordinary_user else {}
        command, traced_env = TARGET.launch(list(map(str, command)), traced_env)
        return subprocess.Popen(command, env=traced_env, **{"cwd": "/", **pipes, **user, **options})

    def run(self, command, status=0, timeout=120, **options):
        """Runs a program to its end. A status of None accepts any."""
        with self.spawn(command, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=timeout)
            finally:
                process.kill()
        assert status in (None, process.returncode), f"status {process.returncode}: {stderr}"
        return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


class Session:
    def __init__(self, daemon, name, arguments):
        self.daemon = daemon
        self.name = name
        self.path = daemon.home / name
        daemon.lttng("create", name, f"--output={self.path}", *arguments)

    def channel(
        self,
        *contexts,
        events="test:*",
        name="main",
        filter=None,
        options=("--blocking-timeout=inf", "--subbuf-size=1M", "--num-subbuf=8"),
        max_megabytes_per_cpu=1024,
    ):
        """Contexts are ours by their short names ("user"), or any in full ("$app.x:y")."""
        where = ("-u", "-s", self.name)
        bound = (f"--tracefile-size={max_megabytes_per_cpu // 4}M", "--tracefile-count=4")
        self.daemon.lttng("enable-channel", *where, *options, *bound, name)
        types = [each if "$" in each else f"$app.callstack:{each}" for each in contexts]
        types = [f"--type={each}" for each in ("vpid", "vtid", *types)]
        self.daemon.lttng("add-context", *where, "-c", name, *types)
        condition = ("--filter", filter) if filter else ()
        self.daemon.lttng("enable-event", *where, "-c", name, events, *condition)
        return self

    def start(self):
        self.daemon.lttng("start", self.name)
        return self

    def finish(self):
        """Ends the session and returns the trace's path."""
        self.daemon.lttng("destroy", self.name)
        return self.path

    def events(self, name=None):
        """Ends the session and returns its events, or those of one name."""
        return [event for event in read_events(self.finish()) if name in (None, event.name)]
