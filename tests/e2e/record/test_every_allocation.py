# SPDX-License-Identifier: MIT
"""Each way to an allocator is recorded, once."""

import pytest

from support.product import LIBC_WRAPPER, MIMALLOC, PROVIDER

ALLOCATORS = ["", "libjemalloc.so.2", "libtcmalloc_minimal.so.4", MIMALLOC]


@pytest.fixture(scope="session")
def plugin(build):
    return build.library("record/binding.c", flags=("-DPLUGIN",), name="libbinding.so")


@pytest.mark.parametrize(
    "way", ["deepbind", "lazy", "dlmopen", "handle", "next", "alias", "late", "variable"]
)
def test_code_that_binds_past_a_preload(tool, build, plugin, way):
    program = build("record/binding.c", flags=("-O1", "-no-pie", "-fno-pic"), libs=(plugin,))
    other = build.library("record/binding.c", flags=("-DPLUGIN",), name="libother.so")
    recording = tool.record(program, way, MIMALLOC if way == "late" else other)
    assert "none lost" in recording.result.stderr
    assert recording.leaked_sizes(4001, 4003) == [4001] and recording.allocation(4001)


@pytest.mark.parametrize("allocator", ALLOCATORS)
def test_extended_calls_behind_a_launch_script(tool, build, allocator):
    script = f'LD_PRELOAD="{allocator}:$LD_PRELOAD" exec {build("record/extended.c")}'
    recording = tool.record("sh", "-c", script)
    sizes = list(map(int, recording.result.stdout.split()))
    assert len(sizes) >= (3 if allocator else 1)
    assert recording.leaked_sizes(5000, 6000) == sizes
    assert all(recording.allocation(size) for size in sizes)


def test_lttngs_own_wrappers_beside_ours_record_nothing_twice(tool, work):
    others = "liblttng-ust-fork.so.1 liblttng-ust-fd.so.1 liblttng-ust-callstack-alloc.so"
    script = f'LD_PRELOAD="{LIBC_WRAPPER} {others} {PROVIDER} $LD_PRELOAD" exec "$@"'
    recording = tool.record("sh", "-c", script, "sh", work, "fork", "leak=3001", "aligned")
    assert recording.functions(recording.allocation(3001), 1) == ["leak"]
    assert recording.leaked_sizes(7000, 7100) == [7002, 7040] and recording.allocation(7002)


def test_a_library_that_the_tracer_needs_too(tool, build):
    program = build("record/plain.c", libs=("-Wl,--no-as-needed", "-l:libnuma.so.1"))
    tool.record(program)
    assert "libnuma" in tool.run("view", tool.trace, "--json", "--event", "*alloc").stdout


def test_constructors_when_another_library_asks_to_start_first(tool, build):
    first = build.library("record/plugin.c", flags=("-Wl,-z,initfirst",), name="libfirst.so")
    early = build.library("record/binding.c", flags=("-DPLUGIN", "-DAS_CONSTRUCTOR"))
    program = build("record/plain.c", libs=("-Wl,--no-as-needed", first, early))
    assert tool.record(program).allocation(4001)


def test_no_event_for_freeing_nothing(tool, build):
    recording = tool.record(build("record/lives.c", flags=("-O1",)), "free", "leak=3001", "free")
    assert [e["ptr"] for e in recording.named("lttng_ust_libc:free")] == [
        recording.allocation(3001)["ptr"]
    ]
