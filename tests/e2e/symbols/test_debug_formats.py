# SPDX-License-Identifier: MIT
"""However debug information is stored, it gives the same frames, or a warning that says why not."""

import json
import os
import random
import re
import subprocess

import pytest

from support.build import APPS
from support.naming import instructions
from support.sequences import zip_evenly
from support.symbols import readelf

UNITS = ["first_unit.cpp", "second_unit.cpp", "plain_unit.c"]


def shell(command, directory):
    subprocess.run(command, shell=True, check=True, cwd=directory)


def make(directory, compiler, flags):
    """Objects and .dwo files stay beside the program."""
    directory.mkdir(parents=True)
    sources = " ".join(str(APPS / "symbols" / name) for name in UNITS)
    shell(f"{compiler} -O2 -g {flags} -c {sources}", directory)
    shell(f"{compiler} -O2 -g {flags} *.o -lstdc++ -Wl,--build-id -o program", directory)
    return directory / "program"


def described(tool, trace, *options):
    keys = ("function", "file", "line", "inlined")
    events = tool.view(trace, "--event=malloc", *options)
    return [[tuple(map(frame.get, keys)) for frame in event["frames"]] for event in events]


def assert_same(tool, trace, wanted, *options):
    assert sum(len(frames) > 2 for frames in wanted) > 10, "too little was inlined"
    assert described(tool, trace, *options) == wanted
    assert tool.warnings(trace, *options) == []


def the_warning(tool, trace, code="unread-debug-info"):
    (warning,) = tool.report(trace)["warnings"]
    assert warning["code"] == code
    return warning["message"]


def assert_same_lines(description, wanted):
    """gcc leaves the start of a function's cold part with no line of its own."""
    pairs = [(ours[0][1:3], theirs[0][1:3]) for ours, theirs in zip(description, wanted)]
    different = [ours for ours, theirs in pairs if ours != theirs]
    assert set(different) <= {(None, None)} and len(different) < len(wanted) / 20


@pytest.mark.parametrize(
    "compiler, flags", [("gcc", "-gdwarf-2"), ("gcc", "-gdwarf-4"), ("clang", "-gdwarf64")]
)
def test_lines_and_inlined_frames_agree_with_llvm(tool, workdir, trace_of, compiler, flags):
    program = make(workdir / "plain", compiler, flags)
    command = ["llvm-symbolizer", f"--obj={program}", "--output-style=JSON"]
    answers = json.loads(subprocess.check_output([*command, *map(hex, instructions(program))]))
    pairs = zip_evenly(described(tool, trace_of(program)), answers)
    pairs = [(ours, theirs["Symbol"]) for ours, theirs in pairs if theirs["Symbol"][0]["Line"]]
    assert len(pairs) > 150
    for ours, theirs in pairs:
        assert [frame[1:3] for frame in ours] == [(f["FileName"], f["Line"]) for f in theirs]


DWZ = "cp program twin && dwz -m ../shared.debug -r"
REWRITES = [
    "objcopy --compress-debug-sections=zstd program",
    "objcopy --compress-debug-sections=zlib program",
    "objcopy --compress-debug-sections=zlib-gnu program",
    "dwz program",
    f"{DWZ} program twin",
    f"{DWZ} --dwarf-5 program twin",
    f"{DWZ} --dwarf-5 program twin && objcopy --compress-debug-sections=zstd ../shared.debug",
    f"{DWZ} program twin && objcopy --only-keep-debug --compress-debug-sections=zstd program it.dbg"
    " && objcopy --strip-all --add-gnu-debuglink=it.dbg program",
]


@pytest.mark.parametrize("version", [4, 5])
def test_compressed_and_shared_debug_information(tool, workdir, trace_of, version):
    program = make(workdir / "built", "gcc", f"-gdwarf-{version}")
    original, trace = program.read_bytes(), trace_of(program)
    wanted = described(tool, trace)
    for rewrite in REWRITES:
        program.write_bytes(original)
        shell(rewrite, program.parent)
        assert program.read_bytes() != original
        assert_same(tool, trace, wanted)


@pytest.mark.parametrize("option", ["", "--dwarf-5"])
def test_a_supplementary_file_that_has_moved(tool, workdir, trace_of, option):
    program = make(workdir / "built", "gcc", "")
    trace = trace_of(program)
    wanted = described(tool, trace)
    shell(f"{DWZ} {option} program twin", program.parent)
    (workdir / "far").mkdir()
    moved = (workdir / "shared.debug").rename(workdir / "far" / "renamed")
    assert "shared.debug, which holds part of" in the_warning(tool, trace)
    assert_same_lines(described(tool, trace), wanted)
    assert_same(tool, trace, wanted, "--symbols", moved)
    assert_same(tool, trace, wanted, "--symbols", moved.parent)


@pytest.mark.parametrize(
    "compiler, flags, packer",
    [
        ("gcc", "-gdwarf-4", "dwp"),
        ("gcc", "-gdwarf-5 -fdebug-types-section", None),
        ("gcc", "-gdwarf-5 -gz", None),
        ("clang", "-gdwarf-4 -fsplit-dwarf-inlining", "llvm-dwp"),
        ("clang", "-gdwarf-5", "llvm-dwp"),
        ("clang", "-gdwarf-5 -ffunction-sections -fdebug-types-section", "llvm-dwp"),
    ],
)
def test_split_debug_information(tool, workdir, trace_of, compiler, flags, packer):
    wanted = described(tool, trace_of(make(workdir / "whole", compiler, flags)))
    program = make(workdir / "split", compiler, f"{flags} -gsplit-dwarf")
    trace = trace_of(program)
    assert_same(tool, trace, wanted)
    (workdir / "far").mkdir()
    if packer:
        shell(f"{packer} -o ../far/program.dwp *.dwo && rm *.dwo", program.parent)
    else:
        shell("mv *.dwo ../far", program.parent)
    assert re.search(r"\w+\.dwo or program\.dwp, is missing", the_warning(tool, trace))
    assert_same_lines(described(tool, trace), wanted)
    assert_same(tool, trace, wanted, "--symbols", workdir / "far")
    shell("mv ../far/* .", program.parent)
    assert_same(tool, trace, wanted)


def test_split_debug_information_that_stays_in_the_objects(tool, workdir, trace_of):
    wanted = described(tool, trace_of(make(workdir / "whole", "clang", "")))
    program = make(workdir / "split", "clang", "-gsplit-dwarf=single")
    assert not list(program.parent.glob("*.dwo"))
    assert_same(tool, trace_of(program), wanted)


def test_another_builds_split_unit_is_not_used(tool, workdir, trace_of):
    program = make(workdir / "split", "gcc", "-gsplit-dwarf")
    shell(f"gcc -O1 -g -gsplit-dwarf -c {APPS}/symbols/plain_unit.c", program.parent)
    trace = trace_of(program, "fill_blocks")
    assert "plain_unit.dwo or program.dwp, is missing or of another" in the_warning(tool, trace)
    assert {len(frames) for frames in described(tool, trace)} == {1}


def test_mini_debug_info_names_functions(tool, program, trace_of):
    trace = trace_of(program, "holder")
    shell(
        "objcopy --only-keep-debug naming full && objcopy -S --keep-symbol=holder full mini"
        " && xz mini && strip naming && objcopy --add-section .gnu_debugdata=mini.xz naming"
        " && rm full",
        program.parent,
    )
    assert {frames[0][0] for frames in described(tool, trace)} == {"holder"}
    assert tool.warnings(trace) == []
    diagnosis = tool.run("doctor", program).stdout
    assert "MiniDebugInfo" in diagnosis and "stripped" not in diagnosis
    os.truncate(program.parent / "mini.xz", 100)
    shell("objcopy --update-section .gnu_debugdata=mini.xz naming", program.parent)
    assert ".gnu_debugdata is damaged" in the_warning(tool, trace, "missing-symbols")


def debug_sections(path):
    rows = re.findall(r" (\.debug_\S+) +\w+ +\w+ (\w+) (\w+)", readelf("--sections", path))
    return {name: range(int(at, 16), int(at, 16) + int(size, 16)) for name, at, size in rows}


@pytest.mark.parametrize(
    "method, section, offset, cause",
    [
        ("zstd", ".debug_info", 0, "compressed with neither zlib nor zstd"),
        ("zstd", ".debug_info", 24, "a compressed section is damaged"),
        ("none", ".debug_info", 4, "cannot be read"),
        ("none", ".debug_line", 4, "a line table is damaged"),
    ],
)
def test_what_cannot_be_read_is_named(tool, program, trace_of, method, section, offset, cause):
    trace = trace_of(program, "holder")
    shell(f"objcopy --compress-debug-sections={method} naming", program.parent)
    content = bytearray(program.read_bytes())
    content[debug_sections(program)[section][offset]] = 99
    program.write_bytes(content)
    warning = the_warning(tool, trace)
    assert str(program) in warning and cause in warning
    assert {frames[-1][0] for frames in described(tool, trace)} == {"holder"}


def test_a_debug_file_that_is_gone_is_named(tool, program, trace_of):
    trace = trace_of(program, "holder")
    shell("objcopy --only-keep-debug naming it.dbg", program.parent)
    shell("objcopy --strip-debug --add-gnu-debuglink=it.dbg naming && rm it.dbg", program.parent)
    assert "its debug file it.dbg is missing" in the_warning(tool, trace)


@pytest.mark.parametrize("damaged", ["program", "program.dwp"])
def test_scrambled_debug_information_does_no_harm(tool, workdir, trace_of, damaged):
    program = make(workdir / "built", "clang", "-gsplit-dwarf" * (damaged != "program"))
    if damaged != "program":
        shell("llvm-dwp -o program.dwp *.dwo && rm *.dwo", program.parent)
    trace, path, chance = trace_of(program), program.parent / damaged, random.Random(1)
    original, sections = path.read_bytes(), list(debug_sections(path).values())
    outputs = set()
    for _ in range(int(os.environ.get("SCRAMBLE_ROUNDS", 60))):
        content, section = bytearray(original), chance.choice(sections)
        for place in chance.choices(section[: chance.choice([32, None])], k=chance.randint(1, 8)):
            content[place] = chance.choice([0, 0xFF, chance.randrange(256)])
        path.write_bytes(content)
        outputs.add(tool.run("report", trace, "--format=folded", timeout=60).stdout)
    assert len(outputs) > 5 and all(outputs)
