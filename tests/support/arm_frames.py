# SPDX-License-Identifier: MIT
"""The frames of 32-bit ARM code as the compiler describes them for debuggers, in .debug_frame.

Our walker never reads that section, so it is an independent witness for each instruction.
"""

import bisect
import re
import subprocess
from dataclasses import dataclass

TRIPLET = "arm-linux-gnueabihf"
INSTRUCTION = re.compile(r"^ *(\w+):\t(\w{4}(?: \w{4})?|\w{8}) +\t([a-z][\w.]*)\t?(.*)", re.M)
CONDITIONS = "eq ne cs cc mi pl vs vc hi ls ge lt gt le".split()
CALL = re.compile(rf"blx?({'|'.join(CONDITIONS)})?")
USER_MODE, THUMB = 0x10, 0x20


def binutils(program, *arguments):
    command = [f"{TRIPLET}-{program}", *arguments]
    # readelf reads the debug file of a program, and then fails for lack of its interpreter's name.
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout, result.stderr
    return result.stdout


@dataclass(frozen=True)
class Frame:
    register: int
    offset: int
    depths: tuple  # of lr, r7 and r11, in words below the CFA. 0 is still in its register.


@dataclass
class Instruction:
    address: int
    size: int
    is_thumb: bool
    name: str
    operands: str

    @property
    def is_call(self):
        return bool(CALL.fullmatch(self.name))

    @property
    def return_address(self):
        return self.address + self.size + self.is_thumb

    @property
    def status(self):
        return USER_MODE | THUMB * self.is_thumb


def instructions_of(path, *options):
    listing = binutils("objdump", "-dz", *options, path)
    return [
        Instruction(int(address, 16), len(code) // 4 * 2, len(code) != 8, name, operands)
        for address, code, name, operands in INSTRUCTION.findall(listing)
    ]


class DebugFrames:
    def __init__(self, path):
        listing = binutils("readelf", "--debug-dump=frames-interp,no-follow-links", path)
        self.rows = []
        for entry in listing.split("\n\n"):
            if span := re.search(r"FDE .* pc=(\w+)\.\.(\w+)", entry):
                self.add(int(span[1], 16), int(span[2], 16), entry.strip().splitlines()[1:])
        self.rows.sort(key=lambda row: row[0])
        self.starts = [row[0] for row in self.rows]
        # These symbols say where ARM code, Thumb code and data begin.
        marks = re.findall(r" (\w{8}) .* \$([atd])$", binutils("readelf", "-sW", path), re.M)
        self.marks = sorted((int(address, 16), kind) for address, kind in marks)

    def is_thumb(self, address):
        return self.marks[bisect.bisect(self.marks, (address + 1,)) - 1][1] == "t"

    def add(self, start, end, lines):
        table = [dict(zip(lines[0].split(), line.split())) for line in lines[1:]]
        table = table or [{"LOC": f"{start:x}", "CFA": "r13+0"}]
        starts = [int(row["LOC"], 16) for row in table]
        self.rows += zip(starts, [*starts[1:], end], table) if start else ()

    def at(self, address):
        """None where there is no row of the usual kind."""
        _, end, row = self.rows[bisect.bisect(self.starts, address) - 1]
        cfa = re.fullmatch(r"r(\d+)([+-]\d+)", row["CFA"])
        places = [row.get(name, "u") for name in ("ra", "r7", "r11")]
        if not self.starts[0] <= address < end or not cfa:
            return None
        if not all(re.fullmatch(r"u|s|c-\d+", place) for place in places):
            return None
        return Frame(int(cfa[1]), int(cfa[2]), tuple(int(each[2:] or 0) // 4 for each in places))


def found_frames(finder, path, questions):
    """What tests/apps/arm/frames.c answers for each address and status: evidence and a Frame."""
    text = "".join(f"{address:x} {status:x}\n" for address, status in questions)
    answers = subprocess.run([finder, path], input=text, check=True, capture_output=True, text=True)
    for evidence, *numbers in map(str.split, answers.stdout.splitlines()):
        register, offset, *depths = map(int, numbers)
        yield evidence, Frame(register, offset, tuple(depths))
