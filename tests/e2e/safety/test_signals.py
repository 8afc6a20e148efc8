# SPDX-License-Identifier: MIT
"""Events from signal handlers, wherever the signal lands."""

import pytest

from support.daemon import lttng_version
from support.oracle import (
    DIGEST,
    LARGE_BUFFERS,
    SAFE_FORMS,
    TINY_BUFFERS,
    TRUE_FORMS,
    between_hooks,
    each_form_and_all,
)
from support.product import PROVIDER
from support.samples import SIGNAL, UNDER_MAIN
from support.target import TARGET

LTTNG_NESTS = 4
# From 2.14 on, LTTng makes an event wait 10 ms if it comes while another has its space reserved.
EITHER = "either" if lttng_version() < (2, 14) else "sized"
LOSSLESS = {"options": LARGE_BUFFERS}


def nest(tracer, forms, events, stack, levels=LTTNG_NESTS, moment=EITHER, **options):
    command = [tracer.program("nesting.c", "hook.c"), events, levels, moment, stack]
    return tracer.trace(command, between_hooks(forms), **{"channel": LOSSLESS, **options})


@pytest.mark.parametrize("stack", ["above", "below"])
def test_a_million_events_nested_between_sizing_and_writing(tracer, stack):
    samples = nest(tracer, ("user", "id"), 1_000_000, stack, oracle=DIGEST)
    samples.assert_agreed("user", "id")
    assert samples.events + samples.discarded >= 1_000_000
    assert samples.where(lambda sample: sample.number == LTTNG_NESTS - 1).events > 50_000


@pytest.mark.parametrize("stack", ["same", "above", "below", "inside"])
@pytest.mark.parametrize("forms", [*((form,) for form in SAFE_FORMS), TRUE_FORMS], ids="+".join)
def test_nested_events_of_each_form(tracer, forms, stack):
    samples = nest(tracer, forms, 2000, stack).assert_complete(*forms)
    assert {sample.number for sample in samples} == set(range(LTTNG_NESTS))
    for sample in samples:
        assert sample.places.count(SIGNAL) == sample.number


@pytest.mark.parametrize("stack", ["same", "above", "inside"])
def test_nested_events_whose_walks_stop_short_of_the_signal(tracer, stack):
    flags, forms = ("-O2", "-fno-omit-frame-pointer"), ("user_1", "id_2", "user_fp_1", "names_fp")
    command = [
        tracer.program("nesting.c", "hook.c", flags=flags),
        5000,
        LTTNG_NESTS,
        EITHER,
        stack,
    ]
    tracer.trace(command, between_hooks(forms)).assert_complete(*forms)


def test_a_handler_that_switches_to_a_fiber_which_emits(tracer):
    samples = nest(tracer, TRUE_FORMS, 2000, "fiber")
    assert {sample.number for sample in samples} == set(range(LTTNG_NESTS))
    for sample in samples:
        sample.truth.mark = ""
    # Nothing on the fiber's stack shows that another event is waiting, which may lose its stack.
    unsure = samples.assert_true_unless_unsure(*TRUE_FORMS)
    assert not unsure.where(lambda sample: sample.number == LTTNG_NESTS - 1)
    assert unsure.events < 0.7 * samples.events


def test_a_timer_while_most_events_are_discarded(tracer):
    program = tracer.program("many_sites.c", "sites.S", flags=("-O2", "-DSITES=100"))
    samples = tracer.trace([program, 3000, "storm"], TRUE_FORMS, DIGEST, {"options": TINY_BUFFERS})
    samples.labelled("outer").assert_agreed("user", "id")
    for sample in samples.labelled("inner"):
        assert sample.values["user"] == "agreed" or sample.stack().mark == "?"
    inner = samples.labelled("inner")
    assert inner.where(lambda sample: sample.values["user"] == "agreed").events > 0.8 * inner.events
    assert samples.discarded > 0


@pytest.mark.parametrize("moment", ["sized", "reserved", "either"])
def test_nesting_deeper_than_lttng_does(tracer, moment):
    samples = nest(tracer, SAFE_FORMS, 2000, "above", levels=9, moment=moment)
    unsure = samples.assert_true_unless_unsure(*SAFE_FORMS)
    # The outermost events give up their texts, and the innermost keep theirs.
    deepest = max(sample.number for sample in samples)
    assert deepest >= LTTNG_NESTS - 1 and samples.events > 1000
    assert not unsure.where(lambda sample: sample.number > deepest - 2)
    assert unsure.events < 0.6 * samples.events


@pytest.mark.parametrize("stack", ["above", "below"])
def test_nested_events_while_most_are_discarded(tracer, stack):
    samples = nest(
        tracer, TRUE_FORMS, 200_000, stack, oracle=DIGEST, channel={"options": TINY_BUFFERS}
    )
    assert samples.assert_agreed("user", "id").discarded > samples.events

    samples = nest(tracer, TRUE_FORMS, 20_000, stack, channel={"options": TINY_BUFFERS})
    assert samples.assert_complete(*TRUE_FORMS).discarded > 0


@pytest.mark.parametrize("stack", ["same", "own"])
@each_form_and_all()
def test_a_handler_that_jumps_out_of_a_capture(tracer, forms, stack):
    command = [tracer.program("jumping_out.c", "hook.c"), 200, stack]
    samples = tracer.trace(command, between_hooks(forms), channel=LOSSLESS)
    assert samples.labelled("after").assert_complete(*forms).events == 200
    samples.assert_complete(*forms)


def test_tens_of_thousands_of_call_sites_under_a_timer(tracer):
    program = tracer.program("many_sites.c", "sites.S", flags=("-O2", "-DSITES=30000"))
    samples = tracer.trace([program, 1, "storm"], channel=LOSSLESS)
    samples.labelled("outer").assert_complete(*SAFE_FORMS)
    inner = samples.labelled("inner")
    assert inner.assert_true_unless_unsure(*SAFE_FORMS).events < inner.events / 10
    assert len(samples.labelled("outer")) + samples.discarded >= 30000


def test_a_timer_amid_exceptions_and_dlopen(build, tracer):
    """No oracle: libgcc's unwinder can crash if it interrupts itself."""
    program = tracer.program("interrupted.c")
    plugins = [build.library("safety/throwing_plugin.cpp"), tracer.plugin()]
    command = [program, 10_000, "plugins", *plugins]
    samples = tracer.trace(command, oracle=None, channel=LOSSLESS)

    outermost = ["main", *UNDER_MAIN, "_start"]
    for form in TRUE_FORMS:
        whole = samples.where(lambda sample: not sample.stack(form).mark)
        assert whole.labelled("timer").events > 5000
        assert whole.labelled("plugin").events == samples.labelled("plugin").events
        for sample in whole:
            assert sample.functions(form, program).frames[-len(outermost) :] == outermost, sample
        for sample in samples.labelled("timer"):
            assert sample.functions(form, program).frames[:2] == ["on_timer", SIGNAL], sample


@pytest.mark.skipif(TARGET.machine == "aarch64", reason="libgcc cannot unwind that vDSO")
def test_a_timer_that_lands_in_the_vdso(tracer):
    samples = tracer.trace([tracer.program("interrupted.c"), 3000, "clock"], channel=LOSSLESS)
    in_vdso = samples.where(lambda sample: sample.truth.frames[2].path == "[vdso]")
    for sample in in_vdso.assert_complete(*SAFE_FORMS):
        assert sample.stack("modules").frames[2].startswith("[vdso]+0x")
        assert "main" in sample.stack("names").frames
    assert samples.assert_true_unless_unsure(*SAFE_FORMS).events < samples.events / 20


@pytest.mark.parametrize("late", [False, True], ids=["preloaded", "dlopened after 40 keys"])
def test_a_threads_first_event_from_inside_malloc(tracer, late):
    command = [tracer.program("inside_malloc.c"), *[PROVIDER] * late]
    samples = tracer.trace(command, preload=[PROVIDER] * (not late))
    assert samples.assert_complete(*SAFE_FORMS).events == 51
    assert all("malloc" in sample.true_functions for sample in samples)
