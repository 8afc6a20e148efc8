# SPDX-License-Identifier: MIT
"""Whole stacks, compared with libgcc's in the same event. No frame may differ."""

import itertools

import pytest

from support.oracle import LARGE_BUFFERS, SAFE_FORMS, TRUE_FORMS, each_form_and_all
from support.product import LIBC_WRAPPER, PROVIDER
from support.samples import SIGNAL
from support.target import libgcc_leaves_lttng

EVERY_WALK = (*SAFE_FORMS, "user_libunwind")
WITH_FRAME_POINTERS = "-fno-omit-frame-pointer"
C_SHAPES = "recursive alloca realigned huge arguments registers tail cold hot noreturn callback"
SHAPES = {
    "shapes.c": {*C_SHAPES.split(), "signal", "exit"},
    "shapes.cpp": {"unwinding", "thunk", "static", "thread_local", "lambda", "catch", "exit"},
}
COMPILERS = {"gcc": "shapes.c", "clang": "shapes.c", "g++": "shapes.cpp", "clang++": "shapes.cpp"}

SQL = """
create table t(a integer primary key, b text);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 2000)
    insert into t select i, hex(i * 7919 % 1009) from n;
create index by_b on t(b);
select count(*) from (select b, json_group_array(a), rank() over (order by b) from t group by b);
"""
PYTHON = """
import ctypes, json, re, threading
def nest(levels):
    return list(map(nest, [levels - 1])) if levels else json.dumps(re.findall("a+|b", "aab" * 300))
thread = threading.Thread(target=nest, args=[40])
thread.start()
thread.join()
ctypes.CFUNCTYPE(None)(lambda: print(len(bytearray(5000))))()
"""


def assert_frame_pointers_followed(sample, program):
    """They hold up to the first caller that lacks them, which is libc."""
    own = list(itertools.takewhile(lambda place: place.path == str(program), sample.truth.frames))
    sample.assert_frames_true("user_fp", len(own) + 1)


@pytest.mark.parametrize("level", ["-O0", "-O1", "-O2", "-O3"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_every_shape_of_frame(daemon, build, tracer, compiler, level):
    source = COMPILERS[compiler]
    dialect = ("-std=gnu++17",) if source.endswith(".cpp") else ()
    session = daemon.start(*EVERY_WALK, "$app.oracle:places")
    programs = {}
    for pointers in ("-fomit-frame-pointer", WITH_FRAME_POINTERS):
        for position in (("-fpie", "-pie"), ("-fno-pie", "-no-pie")):
            flags = (level, pointers, *position, *dialect)
            program = build.traced(f"provider/{source}", compiler=compiler, flags=flags)
            programs[program] = pointers
            tracer.run([program])
    samples = tracer.finish(session).assert_complete(*EVERY_WALK)

    for program, pointers in programs.items():
        own = samples.where(lambda sample: sample.truth.frames[0].path == str(program))
        assert own.labels == SHAPES[source]
        for sample in own if pointers == WITH_FRAME_POINTERS else ():
            assert_frame_pointers_followed(sample, program)


@each_form_and_all(EVERY_WALK)
def test_each_form_needs_no_other(build, tracer, forms):
    samples = tracer.trace([build.traced("provider/shapes.c")], forms).assert_complete(*forms)
    for sample in samples.labelled("signal"):
        assert sample.truth.frames[2].address == SIGNAL


@pytest.mark.parametrize(
    "flags",
    [
        ("-Os",),
        ("-O2", "-fstack-protector-all", "-fstack-clash-protection"),
        ("-O2", "-fno-plt", "-flto"),
        ("-O2", "-s"),
        ("-O2", "-fuse-ld=gold"),
        ("-O2", "-Wl,-z,max-page-size=0x200000"),
    ],
    ids=" ".join,
)
def test_other_ways_to_build(build, tracer, flags):
    samples = tracer.trace([build.traced("provider/shapes.c", flags=flags)])
    assert samples.assert_complete(*SAFE_FORMS).labels == SHAPES["shapes.c"]


@pytest.mark.parametrize(
    "command, output, module",
    [
        (["/usr/bin/sqlite3", ":memory:", SQL], "1009\n", "sqlite3"),
        (["/usr/bin/python3", "-I", "-c", PYTHON], "5000\n", "_ctypes"),
    ],
    ids=["sqlite3", "python3"],
)
@libgcc_leaves_lttng
def test_every_allocation_of_a_real_program(tracer, command, output, module):
    samples = tracer.trace(
        command,
        EVERY_WALK,
        channel={"events": "lttng_ust_libc:*", "options": LARGE_BUFFERS},
        preload=(LIBC_WRAPPER, tracer.oracle, PROVIDER),
    )
    assert samples.output == output
    samples.assert_true(*TRUE_FORMS, "user_fp")
    whole = samples.where(lambda sample: not sample.truth.mark).assert_complete("user_libunwind")
    assert len(whole) > 300
    assert whole.where(lambda sample: module in sample.places)
