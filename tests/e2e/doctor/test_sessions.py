# SPDX-License-Identifier: MIT
"""doctor on hand-made sessions and their traces."""

import shutil

import pytest

from support.product import LIBC_WRAPPER, PROVIDER
from support.recording import await_ready

EVENTS = "test:*,lttng_ust_callstack:*"


@pytest.fixture
def doctor(tool, daemon):
    def run(session, status=1):
        env = {"LTTNG_HOME": str(daemon.home)}
        name = getattr(session, "name", session)
        return tool.run("doctor", "--session", name, env=env, as_ordinary_user=True, status=status)

    return lambda *arguments, **options: run(*arguments, **options).stdout


def test_no_daemon(tool):
    said = tool.run("doctor", "--session", "mine", as_ordinary_user=True, status=1).stdout
    assert "no session daemon" in said and "lttng create mine" in said


def test_following_the_cures_makes_a_sound_session(daemon, doctor):
    session = daemon.create()
    assert f"no session named other. It has {session.name}" in doctor("other")
    for problem in ("no user-space events are enabled", "context is not added", "not started"):
        lines = doctor(session).splitlines()
        number = next(number for number, line in enumerate(lines) if line.startswith("problem:"))
        assert problem in lines[number]
        cure = lines[number + 1]
        daemon.lttng(*cure[cure.rindex("lttng ") :].replace("'", "").split()[1:])
    assert "the session is started" in doctor(session, status=0)


@pytest.mark.parametrize("context", ["usr", "user_2000", "$app.calstack:user"])
def test_a_misspelt_context(tool, daemon, doctor, work, context):
    session = daemon.start(context, events=EVENTS)
    assert f"{context} of channel main is misspelt" in doctor(session)
    daemon.run([work, "mark"])
    assert "misspelt" in tool.run("doctor", session.finish(), status=1).stdout


@pytest.mark.parametrize(
    "events, preload, status, finding",
    [
        (EVENTS, [PROVIDER], 0, "has the provider"),
        (EVENTS, [], 1, "the provider is not loaded in process"),
        ("lttng_ust_libc:*", [PROVIDER], 1, "no running program has any of the enabled events"),
    ],
)
def test_running_programs(daemon, doctor, work, events, preload, status, finding):
    session = daemon.start("user", events=events)
    with daemon.spawn([work, "ready", "wait"], preload=preload, stdin=-1) as program:
        await_ready(program)
        assert finding in doctor(session, status)


def test_a_program_that_ran_without_the_provider(tool, daemon, doctor, work):
    session = daemon.start("user", events=EVENTS)
    daemon.run([work, "mark"], preload=[])
    daemon.lttng("stop", session.name)
    for said in (doctor(session), tool.run("doctor", session.finish(), status=1).stdout):
        assert "provider was not loaded" in said and "LD_PRELOAD=" in said


def test_lost_events(tool, daemon, doctor, work):
    """A stack of names does not fit these buffers as fast as it comes, and nothing waits."""
    options = ("--subbuf-size=4K", "--num-subbuf=2", "--read-timer=500000")
    session = daemon.start("names", events="lttng_ust_libc:*", options=options)
    daemon.run([work, "churn=20000"], preload=[LIBC_WRAPPER, PROVIDER])
    daemon.lttng("stop", session.name)
    for said in (doctor(session), tool.run("doctor", session.finish(), status=1).stdout):
        assert "lost" in said and "--subbuf-size=4M" in said


@pytest.mark.parametrize(
    "contexts, events, finding",
    [
        ([], EVENTS, "no callstack context"),
        (["user"], "test:*", "no module events"),
        (["user"], "absent:*", "no event from a traced program"),
    ],
)
def test_faulty_traces(tool, daemon, work, contexts, events, finding):
    session = daemon.start(*contexts, events=events)
    daemon.run([work, "mark"])
    assert finding in tool.run("doctor", session.finish(), status=1).stdout


def test_a_sound_trace_until_its_program_changes(tool, build, work):
    program = shutil.copy(work, tool.directory / "program")
    tool.record("--", program, "mark")
    assert "events have a stack" in tool.run("doctor", "trace").stdout
    shutil.copy(build("record/plain.c"), program)
    assert f"{program} has changed" in tool.run("doctor", "trace", status=1).stdout
    program.unlink()
    assert f"cannot read {program}" in tool.run("doctor", "trace", status=1).stdout


def test_a_directory_that_is_no_trace(tool):
    assert tool.run("doctor", ".", status=1).stdout.startswith("problem:")
