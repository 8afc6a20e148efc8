# SPDX-License-Identifier: MIT
"""Depths, end marks, context names and environment variables."""

import pytest

from support.oracle import PLACES, TRUE_FORMS
from support.product import PROVIDER
from support.samples import SIGNAL, UNDER_MAIN
from support.target import TARGET

OTHER_FRAMES = 3 + len(UNDER_MAIN)  # of script.c: emit, main and _start


def stacks_of(*depths):
    return [f"descend={depth - OTHER_FRAMES}" for depth in depths]


def endings(samples, context):
    stacks = [sample.stack(context) for sample in samples]
    return [(len(stack.frames), stack.mark) for stack in stacks]


@pytest.mark.parametrize("suffix, depth", [("", 128), ("_16", 16), ("_1024", 1024)])
def test_only_a_stack_beyond_the_depth_is_marked_as_cut(tracer, suffix, depth):
    forms = [form + suffix for form in (*TRUE_FORMS, "user_libunwind")]
    samples = tracer.trace([tracer.script, *stacks_of(depth - 1, depth, depth + 1)], forms)
    samples.assert_true(*forms)
    assert endings(samples, forms[0]) == [(depth - 1, ""), (depth, ""), (depth, "...")]


def test_a_depth_of_one(tracer):
    forms = [f"{form}_1" for form in (*TRUE_FORMS, "user_libunwind")]
    tracer.trace([tracer.script, "mark"], forms).assert_true(*forms)


def test_a_shallow_context_does_not_cut_a_deep_one(tracer):
    forms = ("user_2", "user_1024", "id_8", "user", "id_300", "names_3", "modules_200")
    tracer.trace([tracer.script, *stacks_of(400, 150, 400, 7, 129)], forms).assert_true(*forms)


def test_frame_pointers_take_a_depth(build, tracer):
    program = build.traced("provider/script.c", flags=("-O2", "-fno-omit-frame-pointer"))
    forms = ("user_fp_8", "id_fp_8", "names_fp_8", "modules_fp_8", "user_fp")
    (sample,) = tracer.trace([program, "descend=200"], forms)
    for form in forms:
        sample.assert_true(form)


def test_the_signal_word_counts_as_a_frame(build, tracer):
    forms = ("user_2", "user_3", "id_2", "names_2", "modules_3")
    samples = tracer.trace([build.traced("provider/shapes.c", flags=("-O2",))], forms)
    for sample in samples.assert_true(*forms).labelled("signal"):
        assert sample.values["user_3"].split()[2:] == [SIGNAL, "..."]


def test_recursion_100000_deep(tracer):
    forms = (*TRUE_FORMS, "user_1024", "id_1024", "names_1024", "modules_1024", "user_fp")
    samples = tracer.trace([tracer.script, "descend=100000", "descend=100000"], forms)
    assert endings(samples.assert_true(*forms), "user_1024") == [(1024, "...")]


@pytest.mark.parametrize("depth", [1, 7, 1024])
def test_the_environment_sets_the_plain_depth(tracer, depth):
    env = {"LTTNG_CALLSTACK_DEPTH": str(depth)}
    samples = tracer.trace([tracer.script, "descend=1050"], ("user", "id", "user_20"), env=env)
    samples.assert_true("user", "id", "user_20", depth=depth)


def test_the_environment_sets_the_plain_walk(tracer, product):
    def trace(unwinder):
        env = {"LTTNG_CALLSTACK_UNWINDER": unwinder}
        return tracer.trace([tracer.script, "descend=5"], ("user", "user_fp"), env=env)

    trace("auto").assert_complete("user")
    trace("libunwind").assert_complete("user")
    (sample,) = trace("fp")
    assert sample.values["user"] == sample.values["user_fp"]
    # Only x86 leaves frame pointers out by default. Without our walker, libunwind does every walk.
    skips = product.has_own_walker and TARGET.machine == "x86_64"
    assert (len(sample.stack().frames) < len(sample.truth.frames)) == skips


def test_the_environment_really_selects_libunwind(daemon, tracer):
    daemon.start("user")
    command = [tracer.script, "forbid=libunwind.so", "mark", "quit"]
    assert daemon.run(
        command, env={"LTTNG_CALLSTACK_UNWINDER": "libunwind"}, status=None
    ).returncode


@pytest.mark.parametrize(
    "variable, value",
    [("LTTNG_CALLSTACK_DEPTH", value) for value in ("0", "-1", "1025", "12x", "9" * 30, "a\nb")]
    + [("LTTNG_CALLSTACK_UNWINDER", value) for value in ("dwarf", "fpx", "%s%n", "x" * 5000)],
    ids=lambda text: repr(text[-8:]),
)
def test_a_bad_variable_gets_one_line_and_the_default(daemon, tracer, variable, value):
    session = daemon.start("user", PLACES)
    command = [tracer.script, "descend=200", "descend=3"]
    result = daemon.run(command, preload=(PROVIDER, tracer.oracle), env={variable: value})
    assert result.stdout == ""
    assert result.stderr.count("\n") == 1 and variable in result.stderr
    tracer.finish(session).assert_true("user")


def test_debug_output_is_asked_for(daemon, tracer):
    daemon.start("user")
    assert daemon.run([tracer.script, "mark"]).stderr == ""
    result = daemon.run([tracer.script, "mark"], env={"LTTNG_CALLSTACK_DEBUG": "1"})
    assert "callstack" in result.stderr and result.stdout == ""


def test_an_unknown_name_records_the_valid_ones(tracer):
    unknown = ("usr", "users", "user_", "user_0", "user_1025", "user_fp_fp", "user_8_fp", "x" * 150)
    (sample,) = tracer.trace([tracer.script, "mark"], (*unknown, "user"))
    sample.assert_true("user")
    for name in unknown:
        message = sample.values[name]
        assert message.startswith("error: ") and len(message) < 250
        assert all(word in message for word in (*TRUE_FORMS, "fp", "libunwind"))


def test_a_longer_provider_name_is_not_taken_for_ours(daemon, tracer):
    session = daemon.start("$app.callstacks:user", "user")
    daemon.run([tracer.script, "mark"])
    (event,) = session.events()
    assert event.value().startswith("0x")
    assert event["_app_callstacks_user"] is None
