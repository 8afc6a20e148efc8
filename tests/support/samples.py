# SPDX-License-Identifier: MIT
"""A trace's distinct events, and whether their stacks are the ones that libgcc saw."""

import functools
import itertools
import os
import re
import subprocess
from dataclasses import dataclass

from support.product import GLIBC
from support.symbols import entry_of, symbols_of
from support.target import TARGET
from support.trace import Stack

SIGNAL = "<signal>"
ELSEWHERE = "*"  # a frame outside the program
UNDER_MAIN = [ELSEWHERE] * (2 if GLIBC >= (2, 34) else 1)  # in libc
ENTRY = ELSEWHERE if TARGET.is_arm32 else "_start"  # there its symbol has no size
DEFAULT_DEPTH = 128
LONGEST_TEXT, LONGEST_DEEP_TEXT = 4000, 32000  # of names and modules
OURS = "_app_callstack_"


@dataclass(frozen=True)
class Place:
    address: str
    path: str  # empty for code in no file
    offset: int  # in the file's addresses
    exact: bool  # interrupted, rather than a return address

    @property
    def module(self):
        return os.path.basename(self.path)

    @property
    def functions(self):
        has_file = self.path not in ("", "[vdso]")
        return symbols_of(self.path).at(self.offset - (not self.exact)) if has_file else set()

    @property
    def is_loader_entry(self):
        return self.module.startswith("ld-linux") and 0 < self.offset - entry_of(self.path) < 128

    @property
    def stops_only_libgcc(self):
        """On 32-bit ARM these have few unwind tables or none, and we follow their code instead."""
        return TARGET.is_arm32 and self.module.startswith(("libc.so", "ld-linux", "liblttng-ust"))

    def spellings(self, form):
        if form in ("user", "id") or not self.path:
            return {self.address}
        return (form == "names" and self.functions) or {f"{self.module}+{self.offset:#x}"}


@functools.lru_cache(maxsize=None)
def parse_place(word, exact):
    if word == SIGNAL:
        return Place(SIGNAL, "", 0, exact)
    address, path, offset = word.split("=")
    return Place(address, path and TARGET.file(path), int(offset, 16), exact)


def after_signal(words):
    """Yields each word, and whether it is an interrupted instruction."""
    return zip(words, (previous == SIGNAL for previous in [None, *words]))


class Sample:
    """One event, which occurred `count` times."""

    def __init__(self, pairs):
        self.count = int(pairs["count"])
        self.name = pairs["name"]
        self.pid = int(pairs["vpid"])
        self.label = pairs.get("label")
        self.number = int(pairs.get("number", 0))
        self.places = pairs.get("_app_oracle_places")
        self.values = {key[len(OURS) :]: text for key, text in pairs.items() if OURS in key}

    def __repr__(self):
        lines = [f"{self.count} x {self.name} {self.label} {self.number}", f"libgcc: {self.places}"]
        return "\n  ".join(lines + [f"{key}: {text}" for key, text in self.values.items()])

    def stack(self, context="user"):
        assert context in self.values, f"no {context} in {self}"
        return Stack.parse(self.values[context].split())

    @functools.cached_property
    def truth(self):
        """libgcc's stack, of Places."""
        words = Stack.parse(self.places.split())
        places = [parse_place(*each) for each in after_signal(words.frames)]
        # libgcc gives up in the loader's entry code, which has no CFI and no caller.
        is_excused = places and (places[-1].is_loader_entry or places[-1].stops_only_libgcc)
        return Stack(places, "" if is_excused else words.mark)

    @property
    def true_functions(self):
        return [min(place.functions, default=ELSEWHERE) for place in self.truth.frames]

    def functions(self, context, program):
        """The Stack as names in a program that is not PIE, whatever the context's form."""
        symbols, stack = symbols_of(str(program)), self.stack(context)

        def name(word, exact):
            if word == SIGNAL or word in symbols.names:
                return word
            offset = re.fullmatch(rf"(?:{re.escape(program.name)}\+)?(0x[0-9a-f]+)", word)
            found = symbols.at(int(offset[1], 16) - (not exact)) if offset else ()
            return min(found, default=ELSEWHERE)

        return Stack([name(*each) for each in after_signal(stack.frames)], stack.mark)

    def assert_frames_true(self, context, frames):
        """The context's innermost frames are libgcc's."""
        form = context.split("_")[0]
        words, places = self.stack(context).frames[:frames], self.truth.frames[:frames]
        assert len(words) == len(places) == frames, f"{context} lacks frames in {self}"
        for word, place in zip(words, places):
            assert word in place.spellings(form), f"{context} has {word} for {place} in {self}"

    def assert_true(self, context, depth=DEFAULT_DEPTH):
        """The whole stack is libgcc's, with the right mark. Only a guess goes beyond libgcc."""
        stack, truth = self.stack(context), self.truth
        depth = int(context.split("_")[-1]) if context[-1].isdigit() else depth
        if context.startswith(("names", "modules")) and stack.mark == "...":
            longest = LONGEST_TEXT if depth <= DEFAULT_DEPTH else LONGEST_DEEP_TEXT
            assert len(self.values[context]) <= longest
            if len(self.values[context]) > longest - 500:
                depth = len(stack.frames)
        self.assert_frames_true(context, min(depth, len(truth.frames)))
        if truth.mark and len(truth.frames) <= depth:
            assert stack.mark == "?", f"{context} should be unsure in {self}"
            return
        if len(truth.frames) <= depth and truth.frames[-1].stops_only_libgcc:
            assert stack.mark != "?", f"{context} should go on in {self}"
            return
        expected = (depth, "...") if len(truth.frames) > depth else (len(truth.frames), "")
        assert (len(stack.frames), stack.mark) == expected, f"{context} ends wrongly in {self}"

    def assert_as_promised(self, context, **options):
        """Frame pointers promise only the first frame."""
        if "_fp" in context:
            self.assert_frames_true(context, 1)
        else:
            self.assert_true(context, **options)


class Samples(list):
    discarded = 0
    definitions = 0

    @classmethod
    def read(cls, tally, path):
        traces = sorted(metadata.parent for metadata in path.rglob("metadata"))
        assert traces, "nothing was traced"
        result = subprocess.run([tally, *traces], capture_output=True, text=True, errors="replace")
        assert result.returncode == 0, f"the trace is unreadable: {result.stderr[:3000]}"
        *rows, totals = (
            dict(pair.split("=", 1) for pair in line.split("\t"))
            for line in result.stdout.splitlines()
        )
        samples = cls(map(Sample, rows))
        samples.discarded = int(totals["discarded"])
        samples.definitions = int(totals["definitions"])
        return samples

    def __repr__(self):
        return f"<{len(self)} samples of {self.events} events>"

    @property
    def events(self):
        return sum(sample.count for sample in self)

    @property
    def labels(self):
        return {sample.label for sample in self}

    def where(self, condition):
        return Samples(filter(condition, self))

    def labelled(self, *labels):
        found = self.where(lambda sample: sample.label in labels)
        assert found.labels == set(labels), f"there is only {self.labels}"
        return found

    def assert_true(self, *contexts, **options):
        assert self, "there are no events"
        for sample in self:
            assert sample.values, f"no stack in {sample}"
            for context in contexts or sample.values:
                sample.assert_as_promised(context, **options)
        return self

    def assert_true_unless_unsure(self, *contexts):
        """Returns the samples in which some context ends in a question mark."""
        assert self, "there are no events"
        unsure = Samples()
        for sample in self:
            doubted = [each for each in contexts if sample.stack(each).mark == "?"]
            for context in set(contexts) - set(doubted):
                sample.assert_as_promised(context)
            if any("_fp" not in each for each in doubted):
                unsure.append(sample)
        return unsure

    def assert_complete(self, *contexts):
        assert not self.where(lambda sample: sample.truth.mark), "libgcc gave up"
        return self.assert_true(*contexts)

    def assert_fibers_true(self, *contexts):
        """libgcc gives up at the start of a makecontext fiber, where we know the stack to end."""
        for sample in self:
            sample.truth.mark = ""
        return self.assert_true(*contexts)

    def assert_functions(self, program, frames, mark, *contexts):
        """Checks stacks without libgcc. A last frame of ... stands for any others."""
        assert self, "there are no events"
        known = len(frames) - 1 if frames[-1] is ... else None
        for sample, context in itertools.product(self, contexts):
            stack = sample.functions(context, program)
            found = (stack.frames[:known], stack.mark)
            assert found == (frames[:known], mark), f"{context} is {stack} in {sample}"

    def assert_agreed(self, *contexts):
        """Each of these contexts matched the oracle's digest in every event."""
        assert self, "there are no events"
        for sample in self:
            assert all(sample.values.get(each) == "agreed" for each in contexts), sample
        return self
