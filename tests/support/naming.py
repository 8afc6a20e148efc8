# SPDX-License-Identifier: MIT
"""What the tests of naming share: tests/apps/report/naming.c, and tools that read binaries."""

import re
import subprocess

from support.build import APPS

BASE = 0x7F0000000000
SOURCE = APPS / "report" / "naming.c"


def line_of(word):
    lines = SOURCE.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"/* {word} */"))


def places(frames):
    return [(frame["function"], frame.get("file"), frame.get("line")) for frame in frames]


def expected(*words):
    return [(word.split()[0], str(SOURCE), line_of(word)) for word in words]


def assert_named(tool, trace, *options, **how):
    frames = tool.frames(trace, 111, *options, **how)
    assert places(frames[:4]) == expected("innermost", "middle", "holder", "main")
    assert [frame["inlined"] for frame in frames[:4]] == [True, True, False, False]


def assert_offsets(tool, trace, warning, *options):
    assert re.fullmatch(r"naming\+0x\w+", tool.frames(trace, 111, *options)[0]["function"])
    assert tool.warnings(trace, *options) == [warning]


def build_id(path):
    notes = subprocess.check_output(["readelf", "-n", path], text=True)
    return re.search(r"Build ID: (\w+)", notes)[1]


def instructions(path, function=None):
    only = [f"--disassemble={function}"] if function else ["-d", "-j", ".text"]
    listing = subprocess.check_output(["objdump", *only, "--no-show-raw-insn", path], text=True)
    found = re.findall(r"^ +(\w+):\t(.*)", listing, re.M)
    return [int(address, 16) for address, text in found if not re.search("nop|int3|xchg", text)]


def split_debug_info(program, debug_file, link):
    debug_file.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["objcopy", "--only-keep-debug", program, debug_file], check=True)
    link_option = [f"--add-gnu-debuglink={debug_file}"] if link else []
    subprocess.run(["objcopy", "--strip-all", *link_option, program], check=True)
