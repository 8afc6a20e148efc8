# SPDX-License-Identifier: MIT
"""fork and exec, other allocators, and what the program can see of us."""

import re
from pathlib import Path

import pytest

from support.oracle import (
    FORK_WRAPPER,
    LARGE_BUFFERS,
    SAFE_FORMS,
    between_hooks,
    each_form_and_all,
)
from support.product import LIBC_WRAPPER, MIMALLOC, PROVIDER

ALLOCATORS = ["libjemalloc.so.2", "libtcmalloc_minimal.so.4", MIMALLOC]
HEAP_AND_MARKS = {"events": "test:*,lttng_ust_libc:*", "options": LARGE_BUFFERS}


@pytest.mark.parametrize("wrapper", ["", FORK_WRAPPER], ids=["no wrapper", "fork wrapper"])
@pytest.mark.parametrize(
    "way, counts",
    [
        ("fork", {"parent": 20, "child": 20, "thread of child": 20, "new": 20}),
        ("vfork", {"parent": 20, "child": 20, "new": 20}),
        ("posix_spawn", {"parent": 20, "new": 20}),
        ("exec", {"parent": 1, "new": 1}),
    ],
    ids=["fork", "vfork", "posix_spawn", "exec"],
)
def test_new_processes_from_a_threaded_program(tracer, way, counts, wrapper):
    samples = tracer.trace(
        [tracer.program("spawning.c"), way],
        preload=(wrapper, PROVIDER),
        channel={"events": "test:*,lttng_ust_callstack:*", "options": LARGE_BUFFERS},
    )
    samples.labelled("busy", *counts).assert_complete(*SAFE_FORMS)
    assert {label: samples.labelled(label).events for label in counts} == counts
    if wrapper and way == "fork":
        assert all(sample.pid == sample.number for sample in samples.labelled(*counts))


@pytest.mark.parametrize("wrapper", ["", LIBC_WRAPPER], ids=["no wrapper", "libc wrapper"])
@pytest.mark.parametrize("allocator", ALLOCATORS)
def test_another_allocator(tracer, allocator, wrapper):
    preload = (wrapper, allocator, tracer.oracle, PROVIDER)
    samples = tracer.trace(
        [tracer.program("allocating.c")], preload=preload, channel=HEAP_AND_MARKS
    )
    own = samples.assert_true(*SAFE_FORMS).where(lambda each: each.true_functions[0] == "use_heap")
    assert own.assert_complete().events == 500 * (4 if wrapper else 1)


def test_a_program_built_with_address_sanitizer(tracer):
    program = tracer.program("allocating.c", flags=("-O1", "-fsanitize=address"))
    env = {"ASAN_OPTIONS": "verify_asan_link_order=0:detect_stack_use_after_return=1"}
    assert tracer.trace([program], env=env).assert_complete(*SAFE_FORMS).events == 500


def test_the_libc_wrapper_fares_with_address_sanitizer_as_it_does_without_us(daemon, tracer):
    """That of lttng-ust 2.13.5 crashes the program."""
    program = tracer.program("allocating.c", flags=("-O1", "-fsanitize=address"))
    daemon.create("--snapshot").channel(*SAFE_FORMS, events="lttng_ust_libc:*", options=()).start()
    options = {"env": {"ASAN_OPTIONS": "verify_asan_link_order=0"}, "status": None}
    alone = daemon.run([program], preload=(LIBC_WRAPPER,), **options)
    with_us = daemon.run([program], preload=(LIBC_WRAPPER, PROVIDER), **options)
    assert with_us.returncode == alone.returncode
    assert re.findall("ERROR: .*", with_us.stderr) == re.findall("ERROR: .*", alone.stderr)


def test_an_allocator_ahead_of_the_libc_wrapper_hides_its_calls(tracer):
    preload = (ALLOCATORS[0], LIBC_WRAPPER, PROVIDER)
    samples = tracer.trace(
        [tracer.program("allocating.c")], preload=preload, channel=HEAP_AND_MARKS
    )
    assert {sample.name for sample in samples.assert_complete(*SAFE_FORMS)} == {"test:mark"}


@each_form_and_all()
def test_errno_signals_descriptors_threads_and_floating_point_are_untouched(daemon, tracer, forms):
    session = daemon.create().channel(*between_hooks(forms))
    session.channel(name="modules", events="lttng_ust_callstack:*").start()
    output = daemon.run(tracer.paths("watch_state.c")).stdout
    assert output.count("same") == 2 * len(session.events("test:mark")) > 0


def test_loading_starts_no_thread_and_opens_nothing(daemon, tracer):
    def observe(preload):
        with tracer.running([tracer.script, "mark", "wait"], preload) as process:
            proc = Path(f"/proc/{process.pid}")
            lines = (proc / "status").read_text().splitlines()
            kept = [
                line for line in lines if line.startswith(("Threads", "SigBlk", "SigIgn", "SigCgt"))
            ]
            return kept, len(list((proc / "fd").iterdir()))

    daemon.start(*SAFE_FORMS)
    assert observe((PROVIDER,)) == observe(())


@each_form_and_all()
def test_descriptors_closed_and_reused(tracer, forms):
    """The wrapper protects LTTng's own descriptors, without which it aborts, and no others."""
    command = [tracer.program("closing_descriptors.c"), tracer.plugin()]
    samples = tracer.trace(command, forms, preload=("liblttng-ust-fd.so", PROVIDER))
    assert samples.assert_fibers_true(*forms).events == 2
