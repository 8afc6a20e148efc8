# SPDX-License-Identifier: MIT
"""Stacks that libgcc cannot follow on 32-bit ARM, compared with the known calls."""

import itertools
import shutil

import pytest

from support.arm_frames import instructions_of
from support.oracle import NO_PIE, SAFE_FORMS
from support.product import LIBC_WRAPPER, PROVIDER
from support.samples import ELSEWHERE, ENTRY, SIGNAL

MAIN = ["main", ELSEWHERE, ELSEWHERE, ENTRY]
CALLERS = "early_return many_arguments thumb_alloca arm_alloca large_frame many_live_registers"
CHAINS = [[leaf, *CALLERS.split()] for leaf in ("leaf", "leaf_with_frame")]
STACK_OF = {chain[i]: chain[i:] for chain in CHAINS for i in range(len(chain))}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("mode", ["-mthumb", "-marm"])
@pytest.mark.parametrize("compiler", filter(shutil.which, ["gcc", "clang"]))
def test_a_signal_at_every_instruction(build, tracer, compiler, mode, level):
    program = build.traced("arm/breakpoints.c", compiler=compiler, flags=(*NO_PIE, mode, level))
    instructions = instructions_of(program, "--section=trapped")
    places = [f"{each.address + each.is_thumb:x}:{each.size}" for each in instructions]
    samples = tracer.trace([program, *places], oracle=None)
    interrupted = set()
    for sample, form in itertools.product(samples, SAFE_FORMS):
        stack = sample.functions(form, program)
        expected = ["on_trap", SIGNAL, *STACK_OF[stack.frames[2]], *MAIN]
        assert (stack.frames, stack.mark) == (expected, ""), sample
        interrupted.add(stack.frames[2])
    assert interrupted == set(STACK_OF)
    assert len({sample.number for sample in samples}) > 0.9 * len(instructions)


@pytest.mark.parametrize(
    "label, frames, mark",
    [
        ("with table", ["with_table", *MAIN], ""),
        ("after table", ["after_table", *MAIN], "?"),
        ("plain signal", ["on_signal", SIGNAL, *[ELSEWHERE] * 3, *MAIN], ""),
        ("thread", ["in_thread", ELSEWHERE, ELSEWHERE], ""),
        ("fiber", [ELSEWHERE], ""),
        ("exit", [ELSEWHERE, ELSEWHERE, *MAIN], ""),
    ],
)
def test_places_with_wrong_tables_or_none(build, tracer, label, frames, mark):
    program = build.traced("arm/odd_places.c", flags=NO_PIE)
    samples = tracer.trace([program], oracle=None).labelled(label)
    samples.assert_functions(program, ["emit", *frames], mark, "user", "id")


def test_events_from_lttngs_own_libraries(build, tracer):
    program = build.traced("provider/event_kinds.c", flags=NO_PIE)
    preload = (LIBC_WRAPPER, "liblttng-ust-pthread-wrapper.so", PROVIDER)
    samples = tracer.trace([program], ["user"], None, {"events": "*"}, preload=preload)
    stacks = {
        (sample.name, stack.frames[0]): stack
        for sample in samples.where(lambda sample: sample.values)
        if (stack := sample.functions("user", program)).frames
    }
    for event in [
        ("lttng_ust_tracef:event", "use_tracef"),
        ("lttng_ust_libc:malloc", "use_heap"),
        ("lttng_ust_libc:free", "release"),
        ("lttng_ust_pthread:pthread_mutex_lock_acq", "use_mutex"),
    ]:
        assert (stacks[event].frames[-len(MAIN) :], stacks[event].mark) == (MAIN, "")


def test_events_of_function_entries_and_exits(build, tracer):
    program = build("provider/instrumented.c", flags=(*NO_PIE, "-O0", "-finstrument-functions"))
    preload = ("liblttng-ust-cyg-profile.so", PROVIDER)
    samples = tracer.trace([program], ["user"], None, {"events": "*func_*"}, preload=preload)
    stacks = [sample.functions("user", program) for sample in samples]
    entries = [(MAIN, ""), (["outer", *MAIN], ""), (["inner", "outer", *MAIN], "")]
    assert [(stack.frames, stack.mark) for stack in stacks] == entries + entries[::-1]


def test_a_value_of_eight_bytes_at_any_place(build, tracer):
    """lttng-ust would copy it as one aligned word. "main ?" is that long with its tag and end."""
    program = build.traced("arm/short_stack.c", flags=NO_PIE)
    samples = tracer.trace([program], ["names"], oracle=None)
    assert {sample.values["names"] for sample in samples} == {"main ?"}
