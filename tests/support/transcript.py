# SPDX-License-Identifier: MIT
"""Runs the commands that a page of the manual shows, and checks the output shown under them.

A command is indented by four spaces, starts with "$ ", and goes on after a backslash. Each line of
its output must be printed, in that order. "[...]" stands for any text, or alone for any lines.
"""

import os
import re
import signal
import subprocess
from dataclasses import dataclass

from support.daemon import ordinary_user

COMMAND = re.compile(r"^    \$ ((?:.*\\\n)*.*)\n((?:    (?!\$ ).*\n)*)", re.M)
GAP = "[...]"


@dataclass
class Command:
    text: str
    shown: list

    def missing_line(self, output):
        """The first line that is shown but was not printed, or None."""
        printed = iter(output.splitlines())
        for line in self.shown:
            pattern = ".*".join(map(re.escape, line.split(GAP)))
            if line != GAP and not any(re.fullmatch(pattern, each) for each in printed):
                return line
        return None


def commands_in(page):
    return [
        Command(text, [line[4:] for line in shown.splitlines()])
        for text, shown in COMMAND.findall(page)
    ]


class Shell:
    """One bash, as an ordinary user, that ends together with whatever it started."""

    def __init__(self, directory, env):
        self.log = directory / ".output"
        self.process = subprocess.Popen(
            ["bash", "--noprofile", "--norc"],
            cwd=directory,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **ordinary_user(),
        )

    def close(self):
        with self.process:
            os.killpg(self.process.pid, signal.SIGKILL)

    def run(self, text):
        """Returns the status and the output. A job in the background keeps the old log."""
        self.log.unlink(missing_ok=True)
        self.process.stdin.write(f"{{ {text}\n}} </dev/null >{self.log} 2>&1; echo $?\n")
        self.process.stdin.flush()
        status = self.process.stdout.readline()
        assert status, f"the shell ended at: {text}"
        return int(status), self.log.read_text(errors="replace")

    def fault_in(self, command):
        """What went wrong with a command, or None."""
        status, output = self.run(command.text)
        if status != 0:
            return f"$ {command.text}\n{output}\nexited with {status}"
        missing = command.missing_line(output)
        return missing and f"$ {command.text}\n{output}\ndid not print: {missing}"
