# SPDX-License-Identifier: MIT
"""Code that the linker dropped or folded lends nothing to the code that is there."""

import re
import subprocess

import pytest

from support.analysis import functions
from support.build import APPS
from support.naming import SOURCE, instructions

FOLDED = APPS / "symbols" / "folded.c"
LINKERS = ["bfd", "gold", "lld"]


@pytest.fixture(scope="module")
def unused_code(scratch):
    """Longer than the way from 0 to the program's code, with a function inlined all over it."""
    path = scratch / "unused.h"
    path.write_text(
        "extern volatile int total;\n"
        "static inline void dropped_inner(int step) { total += step; }\n"
        "void dropped_outer(void) {\n"
        + "".join(f"dropped_inner({step});\n" for step in range(600))
        + "}\nvolatile int total;\n"
    )
    return path


@pytest.mark.parametrize("compiler, version", [("gcc", 4), ("gcc", 5), ("clang", 4), ("clang", 5)])
def test_dropped_code_gives_no_line_or_frame(tool, build, trace_of, unused_code, compiler, version):
    flags = ("-O2", f"-gdwarf-{version}", "-ffunction-sections", "-include", unused_code, "-c")
    unit = build("report/naming.c", flags=flags, compiler=compiler, name="naming.o")
    for linker in LINKERS:
        program = build(unit, flags=(f"-fuse-ld={linker}", "-Wl,--gc-sections,--build-id"))
        assert instructions(program)[-1] < 600 * 15, "the dropped code does not reach that far"
        trace = trace_of(program)
        frames = [frame for event in tool.view(trace, "-e", "malloc") for frame in event["frames"]]
        assert {frame.get("file") for frame in frames} - {None} <= {
            str(SOURCE),
            str(SOURCE.with_name("common.h")),
        }
        assert not any("dropped" in name for name in functions(frames))
        assert not any("line" in frame for frame in frames if frame["function"] == "_start")
        assert {"innermost", "middle", "holder"} <= set(functions(frames))


def function_at_line(number):
    """The last that starts at or before it."""
    before = "\n".join(FOLDED.read_text().splitlines()[:number])
    return re.findall(r"^\w.* (\w+)\(int \w+.*\)$", before, re.M)[-1]


@pytest.mark.parametrize(
    "compiler, flags, linking",
    [
        (compiler, f"-fno-ipa-icf {language}" if compiler == "gcc" else language, linking)
        for compiler in ("gcc", "clang")
        for language in ("-xc", "-xc++")
        for linking in ("-fuse-ld=gold -Wl,--icf=all", "-fuse-ld=lld -Wl,--icf=all")
    ]
    + [("gcc", "-fipa-icf -Os", "-fuse-ld=bfd"), ("gcc", "-fipa-icf -flto", "-flto -Os")],
)
def test_a_folded_functions_name_and_line_agree(tool, workdir, trace_of, compiler, flags, linking):
    compile = f"{compiler} -O2 -g -ffunction-sections {flags} -c {FOLDED}"
    script = f"{compile} -o a.o && {compile} -DSECOND -o b.o"
    script += f" && {compiler} -g {linking} -Wl,--build-id b.o a.o -o folded"
    subprocess.run(script, shell=True, check=True, cwd=workdir)
    symbols = subprocess.check_output(["nm", workdir / "folded"], text=True)
    places = re.findall(r"^(\w+) [tT] \w*(?:apple|pear|cherry)", symbols, re.M)
    assert "--icf" not in linking or len(set(places)) < 3, "nothing was folded"
    events = tool.view(trace_of(workdir / "folded"), "-e", "malloc")
    frames = [frame for event in events for frame in event["frames"] if frame.get("line")]
    assert any(frame["function"].startswith("in_") for frame in frames)
    for frame in frames:
        assert frame["function"] == function_at_line(frame["line"]), frame


@pytest.mark.parametrize("debug", ["-g", "-g0"])
def test_fortran_procedures_have_their_source_names(tool, workdir, debug):
    command = ["gfortran", debug, APPS / "symbols" / "solver.f90", "-o", "solver"]
    subprocess.run(command, check=True, cwd=workdir)
    trace = tool.record(workdir / "solver")
    names = functions(tool.frames(trace, 444))
    assert names[1:3] == ["grid_tools::make_grid", "grid_tools::refine"]
    if debug == "-g":
        assert [names[0], *names[3:5]] == ["nested", "outside", "solver"]
    assert list(tool.folded(trace, "bytes", "--focus=grid_tools::make_grid").values()) == [444]
