# SPDX-License-Identifier: MIT
"""Reads a trace back through babeltrace2, and its stacks as doc/trace-format.md says to."""

import re
import subprocess
import tempfile
from dataclasses import dataclass

MARKS = ("...", "?")
HEAD = re.compile(r"\[(\d+\.\d+)\] (?:\S+ )??(\S+): ")
CTF2_CONTEXT = re.compile(r"\$app\.(\w+):(?=\w+ = )")
FIELD = re.compile(
    r'(\w+) = (?:\{ ){0,2}("[^"\\]*(?:\\.[^"\\]*)*"|-?\w+(?=,| \})|\[.*?\](?=,| \})|\})'
)


@dataclass
class Event:
    time: float
    name: str
    fields: dict  # contexts and payload together

    def __getitem__(self, name):
        return self.fields[name]

    def value(self, context="user"):
        """What one of our contexts recorded: a string, an id, or None."""
        return self.fields[f"_app_callstack_{context}"]

    def stack(self, context="user"):
        return Stack.parse(self.value(context).split())


@dataclass
class Stack:
    frames: list  # words, innermost first
    mark: str  # "", "..." or "?"

    @classmethod
    def parse(cls, words):
        if words and words[-1] in MARKS:
            return cls(words[:-1], words[-1])
        return cls(words, "")


class StackIds:
    """Resolves the values of the id form. Give it every value, in time order."""

    def __init__(self):
        self.stacks = {}

    def resolve(self, value):
        """Returns the Stack, or None while it is unknown."""
        if isinstance(value, int):
            return self.stacks.get(value)
        head, *words = value.split()
        if not head.startswith("#"):
            return Stack.parse([head, *words])
        expanded = []
        for word in words:
            if not word.startswith("@"):
                expanded.append(word)
                continue
            other, first, count = map(int, word[1:].split(":"))
            if other not in self.stacks:
                return self.stacks.get(int(head[1:]))
            assert first + count <= len(self.stacks[other].frames)
            expanded += self.stacks[other].frames[first : first + count]
        if expanded:
            stack = Stack.parse(expanded)
            assert self.stacks.setdefault(int(head[1:]), stack) == stack, "two stacks share an id"
        return self.stacks.get(int(head[1:]))


def parse_value(text):
    if text[0] == '"':
        return re.sub(r"\\([\\\"'?])", r"\1", text[1:-1])
    if text[0] == "[":
        return [int(item, 0) for item in re.findall(r"\] = (\w+)", text)]
    return None if text == "}" else int(text, 0) if text[-1].isdigit() or text[0] == "0" else text


def read_events(*paths):
    """Yields the events in time order, and fails if babeltrace2 cannot read them all."""
    command = ["babeltrace2", "--no-delta", "--clock-seconds", "--color=never", "-i", "ctf", *paths]
    with tempfile.TemporaryFile("w+") as errors:
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, text=True, errors="replace"
        ) as reader:
            for line in reader.stdout:
                line = CTF2_CONTEXT.sub(r"_app_\1_", line)
                head = HEAD.match(line)
                fields = FIELD.findall(line, head.end())
                values = {name: parse_value(text) for name, text in fields if name != "container"}
                yield Event(float(head[1]), head[2], values)
        errors.seek(0)
        assert reader.returncode == 0, errors.read()
