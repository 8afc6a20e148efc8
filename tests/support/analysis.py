# SPDX-License-Identifier: MIT
"""Runs view and report as a user would, and reads what they print."""

import json
import math
import os
import subprocess


class Tool:
    """The installed tool, with a home of its own."""

    def __init__(self, product, directory):
        self.path = product.tool
        self.directory = directory
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("XDG_")}
        self.env["HOME"] = str(directory)
        # So that a file that a test removes is gone.
        self.env["LTTNG_CALLSTACK_CACHE_SIZE"] = "0"
        self.recordings = 0

    def run(self, *arguments, status=0, env=None, **options):
        """Output must be valid UTF-8, unless text=False. A status of None accepts any."""
        result = subprocess.run(
            [self.path, *map(str, arguments)],
            env={**self.env, **(env or {})},
            **{"cwd": self.directory, "capture_output": True, "text": True, **options},
        )
        assert status in (None, result.returncode), f"status {result.returncode}: {result.stderr}"
        return result

    def record(self, *command, options=(), **how):
        self.recordings += 1
        trace = self.directory / f"trace{self.recordings}"
        self.run("record", "--max-size=2G", "-o", trace, *options, "--", *command, **how)
        return trace

    def report(self, trace, *options, **how):
        return json.loads(self.run("report", trace, "--format=json", *options, **how).stdout)

    def warnings(self, trace, *options, **how):
        return [warning["code"] for warning in self.report(trace, *options, **how)["warnings"]]

    def folded(self, trace, measure, *options, **how):
        """The amount for each stack."""
        output = self.run("report", trace, "--format=folded", "--by", measure, *options, **how)
        pairs = [line.rsplit(" ", 1) for line in output.stdout.splitlines()]
        return {stack: int(amount) for stack, amount in pairs}

    def view(self, trace, *options, **how):
        lines = self.run("view", trace, "--json", *options, **how).stdout.split("\n")
        return [json.loads(line) for line in lines[:-1]]

    def frames(self, trace, size, *options, **how):
        """Of the program's one malloc of this size."""
        events = self.view(trace, "--event=malloc", *options, **how)
        (event,) = [each for each in events if each["fields"]["size"] == size]
        return event["frames"]


def spread(values):
    ordered = sorted(values)
    shares = {"median": 50, "p99": 99, "max": 100}
    return {key: ordered[math.ceil(len(ordered) * part / 100) - 1] for key, part in shares.items()}


def functions(frames):
    return [frame["function"] for frame in frames]


def own_function(frames):
    """The innermost, past a wrapper that _FORTIFY_SOURCE has inlined from libc's headers."""
    return next(frame["function"] for frame in frames if "/bits/" not in frame.get("file", ""))


def pprof(tool, trace, *options, ask=("-traces",)):
    tool.run("report", trace, *options, "-o", "out.pb.gz")
    command = ["go", "tool", "pprof", *ask, "out.pb.gz"]
    result = subprocess.run(
        command, cwd=tool.directory, env=tool.env, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout
