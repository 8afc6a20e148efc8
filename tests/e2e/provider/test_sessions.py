# SPDX-License-Identifier: MIT
"""Every way to load the provider, and to set up a session for it."""

import re
import signal

import pytest

from support.oracle import PLACES, SAFE_FORMS, resume
from support.product import LIBC_WRAPPER, PROVIDER
from support.trace import read_events
from support.target import TARGET

ADDRESSES = re.compile(r"0x[1-9a-f][0-9a-f]*( 0x[1-9a-f][0-9a-f]*)*")


@pytest.mark.parametrize("as_ordinary_user", [False, True], ids=["own user", "ordinary user"])
def test_the_stock_commands_with_default_channel(daemon, as_ordinary_user):
    session = daemon.create()
    daemon.lttng("enable-event", "-u", "-a")
    daemon.lttng("add-context", "-u", "-t", "$app.callstack:user")
    daemon.lttng("start")
    result = daemon.run(
        ["/usr/bin/sqlite3", ":memory:", "select 1"],
        preload=(LIBC_WRAPPER, PROVIDER),
        as_ordinary_user=as_ordinary_user,
    )
    assert (result.stdout, result.stderr) == ("1\n", "")
    stacks = [event.value() for event in session.events("lttng_ust_libc:malloc")]
    assert all(stacks), "the provider comes last, so it sees the first malloc"
    if TARGET.is_arm32:  # There sqlite3 has no unwind tables.
        stacks = [stack.removesuffix(" ?") for stack in stacks if stack.count(" ") > 3]
    assert len([stack for stack in stacks if ADDRESSES.fullmatch(stack)]) > 100


@pytest.mark.parametrize("as_ordinary_user", [False, True], ids=["own user", "ordinary user"])
@pytest.mark.parametrize("buffers", ["--buffers-uid", "--buffers-pid"])
def test_both_kinds_of_buffer(daemon, tracer, buffers, as_ordinary_user):
    session = daemon.start(*SAFE_FORMS, PLACES, options=(buffers, "--subbuf-size=64k"))
    for _ in range(2):
        tracer.run([tracer.script, "descend=3", "descend=3"], as_ordinary_user=as_ordinary_user)
    samples = tracer.finish(session).assert_complete(*SAFE_FORMS)
    assert (samples.events, len({sample.pid for sample in samples})) == (4, 2)


def test_linked_in(build, product, tracer):
    libs = (f"-L{product.lib}", "-Wl,--no-as-needed", "-llttng-ust-callstack")
    program = build.traced("provider/script.c", libs=libs)
    tracer.trace([program, "descend=3"], preload=()).assert_complete(*SAFE_FORMS)


def test_dlopened_late(tracer):
    forms = (*SAFE_FORMS, "user_libunwind")
    steps = ["mark=before", f"dlopen={PROVIDER}", "mark=after"]
    samples = tracer.trace([tracer.script, *steps], forms, preload=())
    assert [sample.values for sample in samples.labelled("before")] == [{}]
    samples.labelled("after").assert_complete(*forms)


@pytest.mark.parametrize("buffers", ["--buffers-uid", "--buffers-pid"])
def test_session_started_after_the_program(daemon, tracer, buffers):
    with tracer.running([tracer.script, "mark=early", "wait", "mark=late"]):
        session = daemon.start(*SAFE_FORMS, PLACES, options=(buffers,))
    assert tracer.finish(session).assert_complete(*SAFE_FORMS).labels == {"late"}


def test_session_stopped_and_started_again(daemon, tracer):
    session = daemon.start(*SAFE_FORMS, PLACES)
    steps = ["mark=first", "wait", "mark=stopped", "wait", "mark=second"]
    with tracer.running([tracer.script, *steps]) as process:
        daemon.lttng("stop", session.name)
        resume(process)
        session.start()
    assert tracer.finish(session).assert_complete(*SAFE_FORMS).labels == {"first", "second"}


def test_several_sessions_and_channels_at_once(daemon, tracer):
    channels = [("user",), ("user_4", "id"), ("id", "names_6"), ("modules", "user_fp")]
    sessions = [daemon.create() for _ in range(3)]
    for session in sessions:
        for number, contexts in enumerate(channels):
            session.channel(*contexts, PLACES, name=f"c{number}", options=("--subbuf-size=64k",))
        session.start()
    tracer.run([tracer.script, *["descend=2", "descend=9"] * 3])
    for session in sessions:
        samples = tracer.finish(session).assert_complete()
        for contexts in channels:
            assert samples.where(lambda sample: set(sample.values) == set(contexts)).events == 6


@pytest.mark.parametrize("count", [16, 17, 32, 33, 48])
def test_sixteen_contexts_get_stacks_and_more_leave_the_trace_readable(tracer, count):
    forms = [f"{form}_{depth}" for depth in range(1, 17) for form in ("user", "id", "names")]
    samples = tracer.trace([tracer.script, *["descend=2", "descend=20"] * 2], forms[:count])
    unsure = samples.assert_true_unless_unsure(*forms[:count])
    assert samples.events == 4 and (count > 16 or not unsure)


def test_a_channel_without_the_context_never_enters_the_provider(daemon, tracer):
    command = [tracer.script, f"forbid={PROVIDER}", "mark=free of charge", "quit"]
    session = daemon.start()
    daemon.run(command)
    assert [event["label"] for event in session.events()] == ["free of charge"]

    daemon.start("user")
    daemon.run(command, status=-signal.SIGSEGV)


def test_a_saved_session_keeps_the_context(daemon, tracer, workdir):
    session = daemon.create().channel("user", PLACES)
    daemon.lttng("save", f"--output-path={workdir}", session.name)
    session.finish()
    daemon.lttng("load", f"--input-path={workdir}", session.name)
    session.start()
    tracer.run([tracer.script, "descend=3"])
    tracer.finish(session).assert_complete("user")


def test_babeltrace2_shows_what_the_checker_reads(daemon, tracer):
    session = daemon.start("user", PLACES)
    tracer.run([tracer.script, "descend=3"])
    (sample,) = tracer.finish(session).assert_complete("user")
    (event,) = read_events(session.path)
    assert event.value() == " ".join(place.address for place in sample.truth.frames)
