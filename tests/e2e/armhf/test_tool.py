# SPDX-License-Identifier: MIT
"""What the tool does differently on 32-bit ARM."""

import re
import subprocess

import pytest

from support.symbols import readelf


def test_a_hooked_function_is_hooked_for_64_bit_time_too(tool, build):
    libc = subprocess.check_output(["gcc", "-print-file-name=libc.so.6"], text=True).strip()
    names = set(re.findall(r"FUNC +\w+ +\w+ +\d+ (\w+)", readelf("--dyn-syms", libc)))
    twins = {
        name: f"__{found[1]}_chk" if found[2] else found[1]
        for name in names
        if (
            found := re.fullmatch(
                r"__(\w+?)(?:_time)?64(_chk)?", name.replace("_np64", "_np_time64")
            )
        )
    }
    twins = {name: plain for name, plain in twins.items() if plain in names}
    program = build("record/unhooked.c", libs=("-ldl",))
    command = (program, "libc.so.6", *twins, *twins.values())
    unhooked = tool.record("--heap", "--mmap", "--waits", "--", *command).result.stdout.split()
    needed = {name for name, plain in twins.items() if plain not in unhooked}
    assert {"__nanosleep64", "__ppoll64_chk", "__wait4_time64"} <= needed
    # Nothing calls libc's inner names for the functions on large files.
    assert needed & set(unhooked) <= {"__open64", "__pread64", "__pwrite64"}


@pytest.mark.parametrize("stripping", [(), ("-s",)], ids=["with symbols", "stripped"])
def test_doctor_names_the_flag_for_code_without_tables(tool, build, stripping):
    cure = "Compile it with -funwind-tables."
    for flags, is_needed in [(("-fno-unwind-tables",), True), ((), False)]:
        program = build("record/plain.c", flags=(*flags, *stripping))
        said = tool.run("doctor", program, status=None).stdout
        assert said.count(cure) == is_needed


def test_cpu_time_goes_to_the_right_stacks(tool, build):
    """An emulator adds time of its own, so the program's amounts are only lower bounds."""
    tool.record("--cpu", build("time/without_perf.c"), build("time/spending.c"), "cpu")
    lines = tool.run("report", tool.trace, "--format=folded").stdout.splitlines()
    for stack, milliseconds in [
        ("main;use_cpu;in_main;spin", 300),
        ("in_thread;spin", 200),
        ("main;use_cpu;in_child;spin", 100),
        ("main;after_exec;spin", 100),
    ]:
        total = sum(int(line.split()[-1]) for line in lines if line.startswith(stack))
        assert total > milliseconds * 10**6 / 2, lines
