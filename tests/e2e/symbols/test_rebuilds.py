# SPDX-License-Identifier: MIT
"""record keeps what naming needs, so that a trace outlives its binaries."""

import shutil
import subprocess

import pytest

from support.naming import SOURCE, assert_named, assert_offsets, build_id, split_debug_info

LIMIT = "LTTNG_CALLSTACK_CACHE_SIZE"


@pytest.fixture
def cache(tool, workdir):
    del tool.env[LIMIT]
    return workdir / ".cache" / "lttng-callstack" / "modules"


@pytest.mark.parametrize("options", [[], ["--no-compact"]])
def test_a_diff_across_a_rebuild(tool, build, cache, program, options):
    before = tool.record(program, options=options)
    assert [path.name for path in cache.iterdir()] == [build_id(program)]
    assert not any(path.stat().st_mode & 0o077 for path in cache.iterdir())
    shutil.copy(build("report/naming.c", flags=["-O1"]), program)
    after = tool.record(program, options=options)
    assert_named(tool, before)
    report = tool.report(after, "--diff", before, "--by=bytes")
    assert not [row for row in report["stacks"] if row["value"]] and not report["warnings"]
    shutil.rmtree(cache)
    assert_offsets(tool, before, "other-build")


def test_a_debug_file_and_a_package_are_kept_too(tool, cache, workdir):
    script = f"clang -O2 -g -gsplit-dwarf -c {SOURCE} && gcc naming.o -Wl,--build-id -o naming"
    script += " && llvm-dwp -o naming.dwp naming.dwo && rm naming.dwo"
    (directory := workdir / "built").mkdir()
    subprocess.run(script, shell=True, check=True, cwd=directory)
    split_debug_info(directory / "naming", directory / "naming.dbg", link=True)
    trace = tool.record(directory / "naming")
    shutil.rmtree(directory)
    assert_named(tool, trace)


def test_stripping_takes_no_name_away(tool, cache, program):
    first = tool.record(program)
    subprocess.run(["strip", program], check=True)
    assert_named(tool, tool.record(program))
    assert_named(tool, first)


def test_the_cache_is_bounded(tool, build, cache):
    programs = [
        build("report/naming.c", flags=["-O2", f"-Wl,--build-id=0x{n * 16}"]) for n in "123"
    ]
    env = {LIMIT: str(programs[0].stat().st_size * 5 // 2)}
    for number in (0, 1, 0, 2):
        tool.record(programs[number], env=env)
    assert sorted(path.name for path in cache.iterdir()) == ["1" * 16, "3" * 16]
    for limit, text in ("1K", "too large for the module cache"), ("lots", "needs a size"):
        assert text in tool.run("record", "-fo", "last", programs[1], env={LIMIT: limit}).stderr
