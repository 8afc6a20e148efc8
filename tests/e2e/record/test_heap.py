# SPDX-License-Identifier: MIT
"""The heap adds up: every way to allocate, any allocator, and both ends of a process's life."""

import os
import subprocess

import pytest

from support.product import LIBC_WRAPPER, MIMALLOC, PROVIDER
from support.recording import Recording

ALLOC_LIBRARY = "liblttng-ust-callstack-alloc.so"
ALLOCATORS = ["", "libjemalloc.so.2", "libtcmalloc_minimal.so.4", MIMALLOC]
OPERATOR_SIZES = (6000, 6001, 6002, 6003, 6016, 6080, 6100, 6144)


@pytest.fixture(scope="module")
def operators(build):
    return build("record/operators.cpp", flags=("-O1", "-std=c++17"))


def assert_operators_add_up(recording):
    assert [len(recording.allocations(size)) for size in OPERATOR_SIZES] == [1] * 8
    assert recording.leaked_sizes(6000, 7000) == [6100, 6144]


@pytest.mark.parametrize("allocator", [*ALLOCATORS, "layered"])
def test_aligned_allocations(tool, work, build, allocator):
    if allocator == "layered":
        allocator = str(build.library("record/layered_allocator.c", flags=("-fno-builtin",)))
    recording = tool.record("--", work, "aligned", env={"LD_PRELOAD": allocator})
    assert [recording.allocation(size)["alignment"] for size in (7040, 7001, 7002)] == [
        64,
        os.sysconf("SC_PAGESIZE"),
        128,
    ]
    assert recording.leaked_sizes(7000, 8000) == [7002, 7040]


def test_pvalloc_counts_whole_pages(tool, work):
    recording = tool.record("--", work, "pvalloc")
    block = recording.allocation(3 * os.sysconf("SC_PAGESIZE"))
    assert recording.functions(block, 2) == ["whole_pages", "main"]


@pytest.mark.parametrize("allocator", ALLOCATORS)
def test_operators_new_and_delete(tool, operators, allocator):
    # When memory runs out, some allocators throw and some abort.
    env = {"LD_PRELOAD": allocator}
    plain = subprocess.run([operators], env=env, cwd=tool.directory, capture_output=True, text=True)
    status = 128 - plain.returncode if plain.returncode else 0
    recording = tool.record("--stacks=names", "--", operators, env=env, status=status)
    assert recording.result.stdout == plain.stdout
    assert_operators_add_up(recording)
    frames = recording.allocation(6100).resolved.frames
    assert frames[: frames.index("use_operators")] == ([] if allocator else ["_Znwm"])


def test_a_linked_allocator(tool, build):
    libs = ("-Wl,--no-as-needed", "-l:libtcmalloc_minimal.so.4")
    program = build("record/operators.cpp", flags=("-O1", "-std=c++17"), libs=libs)
    assert_operators_add_up(tool.record("--heap", "--mmap", "--locks", "--", program))


def test_a_cpp_plugin_of_a_c_program(tool, build):
    plugin = build.library("record/operators.cpp", flags=("-O1", "-std=c++17"))
    names = (f'-DPLUGIN="{plugin}"', '-DENTRY="use_operators"', "-DFUNCTION=open_plugin")
    recording = tool.record("--", build("record/call.c", "record/opener.c", flags=names))
    assert recording.result.stdout == "threw\n"
    assert_operators_add_up(recording)


@pytest.fixture(scope="module")
def with_globals(build):
    """It needs a library with blocks from 8100 bytes up, which needs one with 8200 and up."""
    indirect = build.library(
        "record/globals.cpp", flags=("-DSIZE=8200", "-DFILL=fill_indirect"), name="libindirect.so"
    )
    flags = ("-DSIZE=8100", "-DFILL=fill", "-DNEEDS_ANOTHER")
    direct = build.library("record/globals.cpp", flags=flags, libs=(indirect,))
    return build("record/call.c", flags=("-DFUNCTION=fill",), libs=(direct,))


def assert_both_ends_are_recorded(recording):
    for size in (8100, 8101, 8102, 8201, 8202):
        assert len(recording.allocations(size)) == 1
    assert recording.leaked_sizes(8100, 8203) == [8103]


def test_what_libraries_allocate_and_free_around_main(tool, with_globals):
    recording = tool.record("--", with_globals)
    assert_both_ends_are_recorded(recording)
    assert "static_initialization" in recording.functions(recording.allocation(8103), 1)[0]


def test_threads_that_are_still_allocating_at_exit_lose_nothing(tool, work):
    result = tool.run("record", "--max-size=500M", "--", work, "background=100")
    assert "none lost" in result.stderr


@pytest.mark.parametrize("order", [1, -1])
def test_the_second_library_without_record(daemon, operators, with_globals, order):
    session = daemon.start("id", events="lttng_ust_libc:*,lttng_ust_callstack_libc:*")
    preload = [LIBC_WRAPPER, ALLOC_LIBRARY, PROVIDER][::order]
    daemon.run([operators], preload=[*preload, "libjemalloc.so.2"])
    daemon.run([with_globals], preload=preload)
    recording = Recording(session.finish())
    assert_operators_add_up(recording)
    assert_both_ends_are_recorded(recording)


def test_without_it_lttngs_wrapper_shows_false_leaks(daemon, with_globals):
    session = daemon.start("id", events="lttng_ust_libc:*")
    daemon.run([with_globals], preload=[LIBC_WRAPPER, PROVIDER])
    assert {8101, 8201} <= set(Recording(session.finish()).leaked_sizes(8100, 8300))
