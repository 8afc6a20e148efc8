# SPDX-License-Identifier: MIT
"""The instructions that a stack's id takes on aarch64, with and without shapes, as qemu counts."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from bench.cost import BENCH, print_heading, print_row
from support.product import SOURCE

TRIPLET = "aarch64-linux-gnu"
DIRECTORIES = ["arch", "cfi", "modules", "unwind", "cache"]
WARM_UP, EVENTS = 100, 400


def build(program, flag):
    stack = SOURCE / "src" / "stack"
    sources = [file for directory in DIRECTORIES for file in (stack / directory).glob("*.c")]
    sources += [stack / "capture" / name for name in ("capture.c", "stack_lookup.c", "ids.c")]
    sources += (SOURCE / "src" / "common" / "format").glob("encode*.c")
    config = Path(os.environ["CALLSTACK_BUILD_DIR"]) / "config.h"
    flags = ["-O2", "-mbranch-protection=standard", f"-I{SOURCE}/src", "-include", config, flag]
    command = [f"{TRIPLET}-gcc", *flags, "-o", program, BENCH / "lookups.c", *sources]
    subprocess.run(command, check=True)
    return program


def instructions(program, stacks, events):
    """qemu logs each block's instructions once, and then its address whenever it runs."""
    emulator = ["qemu-aarch64", "-cpu", "max,pauth-impdef=on", "-L", f"/usr/{TRIPLET}"]
    command = [*emulator, "-d", "in_asm,exec,nochain", program, str(stacks), str(events)]
    sizes, block, total = {}, None, 0
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        for line in process.stderr:
            if line.startswith("Trace"):
                total += sizes[int(line.split("/")[1], 16)]
                block = None
            elif listed := re.match(r"0x(\w+):", line):
                if block is None:
                    block = int(listed[1], 16)
                    sizes[block] = 0
                sizes[block] += 1
    assert process.returncode == 0
    return total


def for_each_event(program, stacks):
    counts = [instructions(program, stacks, events) for events in (WARM_UP, WARM_UP + EVENTS)]
    return (counts[1] - counts[0]) / EVENTS


def main():
    print_heading("aarch64: instructions for an id at depth 32", ["walked", "with shapes"])
    with tempfile.TemporaryDirectory() as directory:
        flags = ["-DNO_LOOKUP", "-DWITHOUT=SHORTCUT_SHAPES", "-DWITHOUT=SHORTCUT_NONE"]
        programs = [build(f"{directory}/{number}", flag) for number, flag in enumerate(flags)]
        for stacks, title in ((1, "One stack"), (256, "256 stacks")):
            alone, walked, shapes = (for_each_event(program, stacks) for program in programs)
            walked, shapes = walked - alone, shapes - alone
            print_row(title, [f"{walked:.0f}", f"{shapes:.0f} ({shapes / walked:.2f})"])


if __name__ == "__main__":
    main()
