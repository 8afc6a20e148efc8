# SPDX-License-Identifier: MIT
"""Runs a real program untraced, under record, and under the tools that judge the trace."""

import collections
import itertools
import json
import os
import pwd
import re
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from support.recording import finish

INPUTS = Path(__file__).resolve().parent / "inputs"
PREFIX = "lttng-callstack: "
# With no tool of the user's own in front of the system's.
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


def as_user(name):
    """Arguments for subprocess. Without root's rights we stay who we are."""
    if os.geteuid() != 0:
        return {}
    user = pwd.getpwnam(name)
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


def without_records_lines(text):
    return "".join(line for line in text.splitlines(True) if not line.startswith(PREFIX))


def sum_of(pattern, text):
    return sum(int(number.replace(",", "")) for number in re.findall(pattern, text))


class Comparison:
    """Each run has an empty directory of its own."""

    def __init__(self, tool):
        self.tool = tool
        self.numbers = itertools.count()
        tool.env["PATH"] += f":{SYSTEM_PATH}"

    def new_directory(self):
        directory = self.tool.directory / f"run{next(self.numbers)}"
        directory.mkdir()
        directory.chmod(0o777)
        return directory

    @contextmanager
    def start(self, command, is_recorded=False, **options):
        record = [self.tool.path, "record", "--max-size=2G", "-o", self.tool.trace, "--"]
        command = list(map(str, [*record * is_recorded, *command]))
        with subprocess.Popen(command, **self.tool.options(**options)) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)

    def run(self, command, status=0, **options):
        with self.start(command, **{"cwd": self.new_directory(), **options}) as process:
            return finish(process, status)

    def assert_same_behaviour(self, command, status=0, **options):
        untraced = self.run(command, status, **options)
        recorded = self.run(command, status, is_recorded=True, **options)
        assert untraced.stdout and recorded.stdout == untraced.stdout
        assert without_records_lines(recorded.stderr) == untraced.stderr
        return recorded

    def report(self, *options):
        return json.loads(self.tool.run("report", self.tool.trace, "-f", "json", *options).stdout)

    def assert_complete(self, recorded):
        """By the tool's own account."""
        assert "none lost" in recorded.stderr, recorded.stderr
        self.tool.run("report", self.tool.trace, "--by=leaks", "--fail-above=1000G")

    def allocations_by_pid(self):
        """By babeltrace2's account, with 0 for a process that has only other events."""
        counts = collections.Counter()
        event = re.compile(rb" (\w+):(\w+): .*?\bvpid = (\d+)")
        plugins = self.tool.path.parents[1] / "lib/babeltrace2/plugins"
        command = [
            "babeltrace2",
            f"--plugin-path={plugins}",
            self.tool.trace,
            "--params=callstack=no",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as reader:
            for line in reader.stdout:
                provider, name, pid = event.search(line).groups()
                counts[int(pid)] += provider.endswith(b"_libc") and b"free" not in name
        assert reader.returncode == 0
        return counts

    def count_processes(self, command, **options):
        """Untraced, by strace."""
        log = self.new_directory() / "log"
        calls = "--trace=fork,vfork,clone,clone3"
        self.run(
            ["strace", "-f", "-qq", "--status=successful", calls, "-o", log, *command], **options
        )
        made = re.findall(r"^\d+ +(?:v?fork|clone3?)\(.*", log.read_text(), re.M)
        return 1 + sum("CLONE_THREAD" not in call for call in made)

    def assert_every_process(self, command, **options):
        assert len(self.allocations_by_pid()) == self.count_processes(command, **options)

    def assert_counts_match_valgrind(self, command, except_under=None, **options):
        """Not for a program that forks without exec: valgrind counts its past in the child too."""
        logs = self.new_directory()
        flags = ["--trace-children=yes", "--undef-value-errors=no", f"--log-file={logs}/%p.log"]
        if except_under:
            flags += ["--xtree-memory=full", f"--xtree-memory-file={logs}/tree"]
        self.run(["valgrind", *flags, *command], **options)
        text = "".join(log.read_text() for log in logs.glob("*.log"))
        theirs = sum_of(r"total heap usage: ([\d,]+) allocs", text)
        if except_under:
            columns = ["--show=totBk", "--sort=totBk", "--inclusive=yes", "--threshold=100"]
            text = self.run(["callgrind_annotate", *columns, logs / "tree"]).stdout
            theirs -= sum_of(rf"([\d,]+) \(.*:{except_under}\(", text)
        ignored = ["--ignore", except_under] if except_under else []
        ours = self.report("--by=allocations", *ignored)["value"]
        print(f"{ours} allocations, and {theirs} by valgrind")
        assert theirs > 1000 and abs(ours - theirs) <= theirs / 100

    def assert_all(self, command, except_under=None, **options):
        self.assert_complete(self.assert_same_behaviour(command, **options))
        self.assert_every_process(command, **options)
        self.assert_counts_match_valgrind(command, except_under, **options)
