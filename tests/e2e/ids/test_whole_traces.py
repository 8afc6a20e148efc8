# SPDX-License-Identifier: MIT
"""Every id in a whole trace resolves from that trace alone, and to the right stack."""

import contextlib
import time

import pytest

from support.oracle import DIGEST, FORK_WRAPPER, LARGE_BUFFERS, PLACES, TINY_BUFFERS, resume
from support.product import PROVIDER
from support.trace import StackIds

BUFFERS = pytest.mark.parametrize("buffers", ["--buffers-uid", "--buffers-pid"])


@pytest.fixture
def branches(build):
    return build.traced("provider/branches.c", flags=("-O2", "-fno-pie", "-no-pie"))


def id_of(value):
    return value if isinstance(value, int) else int(value.split()[0][1:])


def test_a_stack_is_spelled_out_once_a_second(daemon, tracer, branches):
    session = daemon.start("id", "user")
    daemon.run([branches, 5000, 50])
    events, ids = session.events(), StackIds()
    for event in events:
        assert ids.resolve(event.value("id")) == event.stack("user")
    definitions = [event for event in events if " " in str(event.value("id"))]
    assert len(ids.stacks) == 50
    assert len(definitions) <= 50 * (events[-1].time - events[0].time + 2)
    assert any("@" in event.value("id") for event in definitions), "outer frames are borrowed"


@pytest.mark.parametrize("stacks", [16, 4096, 100_000])
def test_most_events_are_discarded(tracer, branches, stacks):
    channel = {"options": TINY_BUFFERS}
    samples = tracer.trace([branches, 500_000, stacks], ["id"], oracle=DIGEST, channel=channel)
    assert samples.assert_agreed("id").discarded > samples.events


@BUFFERS
def test_sessions_that_start_later(daemon, tracer, buffers):
    def start():
        return daemon.start("id", PLACES, options=(buffers,))

    sessions = [start()]
    with tracer.running([tracer.script, *["descend=3", "descend=5", "wait"] * 4]) as process:
        sessions.append(start())
        resume(process)
        sessions[0].finish()
        sessions.append(start())
        resume(process)
        daemon.lttng("stop", sessions[1].name)
        sessions[1].start()
        resume(process)
    traces = [tracer.read(sessions[0].path), *map(tracer.finish, sessions[1:])]
    assert [samples.assert_complete("id").events for samples in traces] == [4, 6, 4]


def test_an_event_that_a_filter_rejects_defines_nothing(daemon, tracer):
    condition = '$app.callstack:id != 0 && label == "kept"'
    session = daemon.start("id", PLACES, filter='label == "kept"')
    daemon.lttng(
        "enable-event", "-u", "-s", session.name, "-c", "main", "test:m*", "--filter", condition
    )
    tracer.run([tracer.script, "mark=rejected", "mark=kept", "mark=kept"])
    assert tracer.finish(session).assert_complete("id").events == 2


@BUFFERS
@pytest.mark.parametrize("wrapper", ["", FORK_WRAPPER], ids=["no wrapper", "fork wrapper"])
def test_fork_and_exec(daemon, tracer, wrapper, buffers):
    session = daemon.start("id", PLACES, options=(buffers,))
    twice = ["descend=3", "descend=3"]
    command = [tracer.script, *twice, "fork", *twice]
    if buffers == "--buffers-uid":  # LTTng can lose a process's own buffers when it calls exec
        command += [f"exec={tracer.script}", *twice]
    tracer.run(command, preload=(wrapper, PROVIDER))
    assert tracer.finish(session).assert_complete("id").events == 2 * command.count("descend=3") - 2
    # With buffers for each process, each has a trace that must stand alone.
    for metadata in session.path.rglob("metadata"):
        tracer.read(metadata.parent).assert_complete("id")


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_the_same_addresses_in_another_library_are_another_stack(daemon, tracer, build_id):
    flags = (f"-Wl,--build-id={build_id}",)
    plugins = [tracer.plugin(name, flags=flags) for name in ("plugin_a", "plugin_b", "plugin_a")]
    steps = [step for each in plugins for step in (f"dlopen={each}", "call", "call", "dlclose")]
    session = daemon.start("id", "user")
    daemon.run([tracer.script, "mark=warm", *steps])
    events, ids = session.events(), StackIds()
    for event in events:
        assert ids.resolve(event.value("id")) == event.stack("user")
    assert len({event.value("user") for event in events[1:]}) == 1
    first, _, second, _, first_again, _ = (id_of(event.value("id")) for event in events[1:])
    assert second not in (first, first_again)


def test_the_end_mark_is_part_of_the_stack(tracer):
    forms = ("id_8", "id", "id_fp")
    samples = tracer.trace([tracer.script, *["descend=3", "descend=5"] * 2], forms)
    assert {sample.stack("id_8").mark for sample in samples.assert_true(*forms)} == {"", "..."}


def test_buffers_shared_by_many_processes(build, daemon, tracer, branches):
    """Without PIE they define the same ids, and with it each has its own."""
    programs = [branches, build.traced("provider/branches.c", flags=("-O2", "-fpie", "-pie"))]
    session = daemon.start("id", DIGEST, options=("--buffers-uid", *LARGE_BUFFERS))
    with contextlib.ExitStack() as running:
        for program in programs * 8:
            running.enter_context(tracer.running([program, 0, 64, 200]))
        time.sleep(1.2)
    assert len({sample.pid for sample in tracer.finish(session).assert_agreed("id")}) == 16


def test_millions_of_distinct_stacks(tracer, branches):
    channel = {"options": LARGE_BUFFERS}
    samples = tracer.trace([branches, 2_000_000, 2_000_000], ["id"], DIGEST, channel)
    assert samples.assert_agreed("id").events == 2_000_000
    start, half_way, end = map(int, samples.output.split()[1:])
    print(f"{half_way - start} KiB for a million stacks, {end - start} KiB for two")
    assert end - half_way < 256 and end - start < 16384
