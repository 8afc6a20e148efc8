# SPDX-License-Identifier: MIT
"""A capture at every instruction, checked against the calls that the processor really made."""

import dataclasses

import pytest

from support.oracle import LARGE_BUFFERS, SAFE_FORMS, TRUE_FORMS, WITHOUT_CFI, with_assembly
from support.product import PROVIDER
from support.samples import SIGNAL
from support.target import TARGET

pytestmark = with_assembly

INTERRUPTED, UNINTERRUPTED = 0, 1
IS_X86 = TARGET.machine == "x86_64"
LOADER = "ld-linux-x86-64.so.2" if IS_X86 else "ld-linux-aarch64.so.1"
GUARDED_BRANCHES = (
    ("-fcf-protection", "-Wl,-z,ibtplt") if IS_X86 else ("-mbranch-protection=standard",)
)


def step(tracer, *arguments, forms=SAFE_FORMS, flags=("-O2",), compiler="gcc", events="test:*"):
    """Returns the interrupting and the other samples, with their labels as their truth."""
    program = tracer.program("stepping.c", flags=flags, compiler=compiler, libs=["-Wl,-z,lazy"])
    channel = {"options": LARGE_BUFFERS, "events": events}
    traced = tracer.trace([program, *arguments], {*forms, "user_1"}, oracle=None, channel=channel)
    modules = [line.split() for line in traced.output.splitlines()]
    modules = [(*(int(number, 16) for number in numbers), path) for *numbers, path in modules]

    def place(word):
        if word == SIGNAL:
            return word
        address = int(word, 16)
        bias, path = next(
            (bias, path) for low, high, bias, path in modules if low <= address < high
        )
        return f"{word}={path}={address - bias:#x}"

    for sample in traced.where(lambda sample: sample.label):
        words = [sample.stack("user_1").frames[0], *sample.label.split()]
        sample.places = " ".join(map(place, words))
        assert sample.true_functions[0] == ("on_step", "make_event")[sample.number]
    marks = traced.where(lambda sample: sample.label)
    return [marks.where(lambda sample: sample.number == n) for n in (INTERRUPTED, UNINTERRUPTED)]


def allow_for_longjmp(sample):
    """For its last instructions, longjmp's CFI describes the place where it is about to land."""
    names, ours = sample.true_functions, sample.stack("modules")
    if "jump_back" not in names[3:] or ours.mark or len(ours.frames) == len(names):
        return
    caller = names.index("make_calls")
    landing = dataclasses.replace(
        sample.truth.frames[caller],
        address=sample.stack().frames[3],
        offset=int(ours.frames[3].split("+")[1], 16),
    )
    assert landing.functions == {"make_calls"}
    sample.truth.frames[3 : caller + 1] = [landing]


def interrupted_modules(samples):
    return {sample.truth.frames[2].module for sample in samples}


@pytest.mark.parametrize(
    "compiler, flags",
    [
        ("gcc", ("-O0",)),
        ("gcc", ("-O2",)),
        ("gcc", ("-O2", "-fno-omit-frame-pointer", "-fno-pie", "-no-pie")),
        ("gcc", ("-O2", *GUARDED_BRANCHES)),
        ("clang", ("-O2",)),
    ],
    ids=lambda value: value if isinstance(value, str) else " ".join(value),
)
def test_prologues_epilogues_plt_lazy_binding_and_vdso(tracer, compiler, flags):
    steps, _ = step(tracer, "calls", compiler=compiler, flags=flags)
    for sample in steps:
        allow_for_longjmp(sample)
    unsure = steps.assert_true_unless_unsure(*SAFE_FORMS)
    sure = steps.where(lambda sample: not sample.stack().mark)
    assert interrupted_modules(sure) >= {"stepping", "libc.so.6", LOADER, "[vdso]"}
    assert sure.where(
        lambda sample: sample.true_functions[2] == "*"
        and sample.truth.frames[2].module == "stepping"
    ), "a PLT stub"

    outside_the_binder = unsure.where(lambda sample: LOADER not in sample.places)
    assert len(outside_the_binder) < len(steps) / 50, outside_the_binder[:5]


@pytest.mark.parametrize("forms", [(form,) for form in SAFE_FORMS] + [SAFE_FORMS], ids="+".join)
def test_our_own_code(tracer, forms):
    steps, events = step(tracer, "event", forms=forms, events="test:*,lttng_ust_callstack:*")
    assert events.assert_true(*forms).events == 2
    unsure = steps.assert_true_unless_unsure(*forms)
    assert any(module.startswith(PROVIDER) for module in interrupted_modules(steps))
    outside_the_binder = unsure.where(lambda sample: LOADER not in sample.places)
    assert len(outside_the_binder) < len(steps) / 20, outside_the_binder[:5]


def test_a_thrown_exception(build, tracer):
    steps, _ = step(tracer, "plugin", build.library("safety/throwing_plugin.cpp"))
    assert steps.assert_true_unless_unsure(*SAFE_FORMS).events < 0.8 * steps.events
    assert "libgcc_s.so.1" in interrupted_modules(steps)


def test_code_without_cfi(tracer):
    steps, _ = step(tracer, "plugin", tracer.plugin(flags=WITHOUT_CFI))
    unsure = steps.assert_true_unless_unsure(*SAFE_FORMS)
    inside = steps.where(lambda sample: "libplugin" in sample.places)
    assert inside and unsure.events < 0.8 * steps.events
    for sample in inside:
        assert {sample.stack(form).mark for form in TRUE_FORMS} == {"?"}
