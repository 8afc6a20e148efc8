# SPDX-License-Identifier: MIT
"""Fibers, small stacks and damaged ones."""

import signal

import pytest

from support.oracle import SAFE_FORMS, TRUE_FORMS, each_form_and_all, with_assembly
from support.samples import ELSEWHERE, SIGNAL
from support.target import TARGET

STACK_BUDGET = 2048
THREADS = pytest.mark.parametrize("thread", ["main", "thread"])


def fibers(tracer):
    return tracer.program("fibers.c", "odd_frames.S")


@THREADS
@pytest.mark.parametrize("scenario", ["makecontext", "shrunk", "interrupted"])
def test_a_fiber_ends_cleanly_despite_junk_and_unmapping(tracer, scenario, thread):
    samples = tracer.trace([fibers(tracer), scenario, thread])
    samples.labelled("scheduler").assert_complete(*SAFE_FORMS)
    for sample in samples.labelled(scenario).assert_fibers_true(*SAFE_FORMS):
        assert sample.true_functions[-2] in ("entry", "meet", "get_interrupted")
        assert sample.truth.frames[-1].module == "libc.so.6"


@each_form_and_all()
def test_a_remembered_stack_is_unmapped(tracer, forms):
    samples = tracer.trace([fibers(tracer), "shrunk", "main"], forms)
    assert samples.labelled("shrunk").assert_fibers_true(*forms).events == 9


@THREADS
def test_a_running_fiber_loses_its_outer_frames(tracer, thread):
    program = fibers(tracer)
    samples = tracer.trace([program, "lost", thread], oracle=None)
    frames = ["emit", "inner", "lose_outer_frames", "go_to_lower_half"]
    samples.labelled("whole").assert_functions(program, [*frames, ELSEWHERE], "", *TRUE_FORMS)
    samples.labelled("lost").assert_functions(program, frames, "?", *TRUE_FORMS)


@with_assembly
@THREADS
@pytest.mark.parametrize(
    "switch, mark, env",
    [
        ("switch_and_end", "", {}),
        ("switch_and_end", "", {"CARVE": "1"}),
        ("switch_unawares", "?", {}),
    ],
    ids=["ending", "ending inside the thread's stack", "unawares"],
)
def test_a_hand_written_switch(tracer, switch, mark, env, thread):
    program = fibers(tracer)
    samples = tracer.trace([program, switch, thread], oracle=None, env=env).labelled(switch)
    samples.assert_functions(program, ["emit", "inner", "entry", switch], mark, *TRUE_FORMS)


def test_boost_context(tracer):
    samples = tracer.trace([tracer.program("boost_fibers.cpp", libs=["-lboost_context"])])
    samples.labelled("scheduler").assert_complete(*SAFE_FORMS)
    for sample in samples.labelled("fiber"):
        own = [place for place in sample.truth.frames if "boost_fibers" in place.module]
        assert sample.true_functions[:2] == ["emit", "work_in_fiber"] and len(own) >= 3
        for form in TRUE_FORMS:
            sample.assert_frames_true(form, max(len(own), len(sample.stack(form).frames)))


@with_assembly
@each_form_and_all()
def test_damage_ends_the_stack_with_no_invented_frame(tracer, forms):
    samples = tracer.trace([tracer.damaged], forms, oracle=None)
    true_forms = [form for form in forms if form in TRUE_FORMS]
    expected = {
        "return address": ["emit", "smash"],
        "saved fp": ["emit", "smash", "victim"],
        "bare": ["emit", "bare_with_fp"],
        "cfa": ["emit", "cfa_from_fp"],
        "loaded cfa": ["emit", "cfa_through_fp"],
        "interrupted sp": ["emit", "on_signal", SIGNAL, ELSEWHERE],
        "forged signal frame": ["emit", "smash", ...],
    }
    if TARGET.machine == "aarch64" and true_forms:
        # The interrupted function's return address is still in a register, and needs no stack.
        def goes_on(sample):
            return sample.label == "interrupted sp" and len(sample.stack(forms[0]).frames) > 4

        longer = [*expected["interrupted sp"], "each_damage"]
        samples.where(goes_on).assert_functions(tracer.damaged, longer, "?", *true_forms)
        samples = samples.where(lambda sample: not goes_on(sample))
    for label, frames in expected.items():
        samples.labelled(label).assert_functions(tracer.damaged, frames, "?", *true_forms)
    samples.labelled("intact").assert_functions(
        tracer.damaged, ["emit", "smash", ...], "", *true_forms
    )


@each_form_and_all()
def test_a_thread_of_the_least_size(tracer, forms):
    program = tracer.program("small_stack.c")
    samples = tracer.trace([program, "thread"], forms, oracle=None)
    for sample in samples:
        assert sample.functions(forms[0], program).frames[0] == "emit"
    true_forms = [form for form in forms if form in TRUE_FORMS]
    samples.assert_functions(program, ["emit", ELSEWHERE, ELSEWHERE], "", *true_forms)


def test_a_signal_stack_with_only_our_budget_to_spare(daemon, tracer):
    program, env = tracer.program("small_stack.c"), {"LD_BIND_NOW": "1"}
    # A crash can leave an event half written, which would hold up an ordinary session's end.
    session = daemon.create("--snapshot").channel(options=()).start()

    def lttng_fits(size):
        result = daemon.run([program, "signal", size], preload=(), env=env, status=None)
        assert result.returncode in (0, 1, -signal.SIGSEGV)
        return result.returncode == 0

    size = 32768
    for stride in (2048, 256):
        while lttng_fits(size - stride):
            size -= stride
    session.finish()

    samples = tracer.trace([program, "signal", size + STACK_BUDGET], oracle=None, env=env)
    samples.assert_functions(program, ["emit", "on_signal", SIGNAL, ...], "", *TRUE_FORMS)
    assert all(sample.stack("names").frames[-1] == "_start" for sample in samples)


def test_the_handler_of_a_stack_overflow(tracer):
    samples = tracer.trace([tracer.program("small_stack.c"), "overflow"])
    (sample,) = samples.assert_true(*SAFE_FORMS)
    assert sample.true_functions.count("overflow") > 10
