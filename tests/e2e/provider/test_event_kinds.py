# SPDX-License-Identifier: MIT
"""The first frame is the application's, for every kind of event."""

import pytest

from support.oracle import NO_PIE, SAFE_FORMS, TRUE_FORMS, WITHOUT_CFI, x86_64_only
from support.product import LIBC_WRAPPER, PROVIDER
from support.samples import ENTRY, UNDER_MAIN
from support.target import libgcc_leaves_lttng

PTHREAD_WRAPPER = "liblttng-ust-pthread-wrapper.so"
EVERY_WALK = (*SAFE_FORMS, "user_libunwind")
FRAME_POINTERS = ("-O2", "-fno-omit-frame-pointer")
HEAP_CALLS = ("malloc", "calloc", "realloc", "memalign", "posix_memalign")
MUTEX_CALLS = ("lock_req", "lock_acq", "trylock", "unlock")
CALLERS = {
    "test:mark": "use_tracepoint",
    "lttng_ust_tracef:event": "use_tracef",
    "lttng_ust_tracelog:LTTNG_UST_TRACEPOINT_LOGLEVEL_INFO": "use_tracelog",
    "lttng_ust_libc:free": "release",
    **{f"lttng_ust_libc:{call}": "use_heap" for call in HEAP_CALLS},
    **{f"lttng_ust_pthread:pthread_mutex_{call}": "use_mutex" for call in MUTEX_CALLS},
}


@pytest.mark.parametrize(
    "preload",
    [(LIBC_WRAPPER, PTHREAD_WRAPPER, PROVIDER), (PROVIDER, PTHREAD_WRAPPER, LIBC_WRAPPER)],
    ids=["provider last", "provider first"],
)
@libgcc_leaves_lttng
def test_tracepoints_logging_and_wrappers(build, tracer, product, preload):
    program = build.traced("provider/event_kinds.c", flags=FRAME_POINTERS)
    everything = tracer.trace([program], EVERY_WALK, channel={"events": "*"}, preload=preload)
    with_stacks = everything.where(lambda sample: sample.values and sample.places)
    if product.has_own_walker:
        with_stacks.assert_true(*SAFE_FORMS)
    else:  # libunwind cannot walk before it is loaded, or from the locks that it takes itself.
        with_stacks.assert_true_unless_unsure(*SAFE_FORMS)

    for name, caller in CALLERS.items():
        samples = everything.where(
            lambda sample: sample.name == name
            and sample.places
            and sample.true_functions[0] == caller
        )
        for sample in samples.assert_complete(*EVERY_WALK):
            sample.assert_frames_true("user_fp", sample.true_functions.index("main") + 1)


def test_our_module_events_have_no_stack(tracer):
    events = {"events": "lttng_ust_callstack:*,test:mark"}
    samples = tracer.trace([tracer.script, "mark=x"], oracle=None, channel=events)
    described = samples.where(lambda sample: sample.name != "test:mark")
    assert {event.name.split(":")[1] for event in described} == {"process", "module", "end"}
    assert not described.where(lambda event: event.values)


def trace_profile_hooks(build, tracer, wrapper, compiler, flags):
    flags = (*flags, "-finstrument-functions")
    program = build("provider/instrumented.c", compiler=compiler, flags=flags)
    samples = tracer.trace(
        [program],
        EVERY_WALK,
        channel={"events": "lttng_ust_cyg_profile*"},
        preload=(f"liblttng-ust-{wrapper}.so", PROVIDER),
    )
    samples.assert_complete(*EVERY_WALK)
    return samples, [(each.name.split("_")[-1], each.true_functions[0]) for each in samples]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("wrapper", ["cyg-profile", "cyg-profile-fast"])
@libgcc_leaves_lttng
def test_profile_events_start_at_the_hooks_return_address(build, tracer, wrapper, compiler):
    samples, starts = trace_profile_hooks(build, tracer, wrapper, compiler, ["-O0"])
    entries = [("entry", name) for name in ("main", "outer", "inner")]
    assert starts == entries + [("exit", name) for name in ("inner", "outer", "main")]
    for sample in samples:
        sample.assert_frames_true("user_fp", sample.true_functions.index("main") + 1)


@x86_64_only
@pytest.mark.parametrize("wrapper", ["cyg-profile", "cyg-profile-fast"])
@libgcc_leaves_lttng
def test_no_frame_is_invented_for_a_tail_call_to_the_exit_hook(build, tracer, wrapper):
    _, starts = trace_profile_hooks(build, tracer, wrapper, "gcc", ["-O2"])
    assert starts[2:4] == [("entry", "inner"), ("exit", "outer")]


def test_probes_in_a_library_of_their_own(build, tracer):
    probes = build.library("mark.c", libs=["-llttng-ust"])
    program = build("provider/script.c", probes, libs=["-llttng-ust"])
    tracer.trace([program, "descend=3"], EVERY_WALK).assert_complete(*EVERY_WALK)


def test_a_program_and_probes_without_cfi_keep_the_first_frame(build, tracer):
    flags = (*NO_PIE, *WITHOUT_CFI)
    program = build("provider/script.c", "mark.c", flags=flags, libs=["-llttng-ust"])
    samples = tracer.trace([program, "descend=1"], oracle=None)
    samples.assert_functions(program, ["emit", "descend", "main", ...], "?", *TRUE_FORMS)


def test_a_tracepoint_that_gives_an_address_of_its_own(build, tracer):
    flags = (*NO_PIE, "-Wno-int-conversion")
    program = build("provider/own_ip.c", flags=flags, libs=["-llttng-ust"])
    samples = tracer.trace([program], oracle=None)
    whole = ["work", "main", *UNDER_MAIN, ENTRY]
    samples.labelled("caller").assert_functions(program, whole, "", *TRUE_FORMS)
    for sample in samples.labelled("nowhere", "junk", "entry"):
        for stack in (sample.functions(form, program) for form in TRUE_FORMS):
            assert stack.frames[-len(whole) :] == whole or (stack.frames, stack.mark) == (
                [],
                "?",
            ), sample
