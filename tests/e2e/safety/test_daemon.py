# SPDX-License-Identifier: MIT
"""Sessions, and the daemon itself, come and go under a busy program."""

import time

from support.daemon import Daemon
from support.oracle import PLACES, SAFE_FORMS, Tracer
from support.soak import BUFFERS, soak, turmoil


def test_a_short_soak(tracer):
    figures = soak(tracer, seconds=4, session_seconds=0.05)
    assert min(figures[name] for name in ("signals", "threads", "forks", "unloads")) > 0


def test_hundreds_of_contexts_over_a_programs_life(daemon, tracer):
    """LTTng never tells a provider that a context is gone, so its tables must not fill up."""
    forms = [f"id_{depth}" for depth in range(20, 36)]
    with tracer.running([tracer.build.traced("provider/branches.c"), 0, 4, 1000]):
        for _ in range(10):
            session = daemon.start(*forms, PLACES, options=("--subbuf-size=256k",))
            time.sleep(0.05)
            samples = tracer.finish(session)
            if samples:
                samples.assert_complete(*forms)
        session = daemon.start("id", "user", PLACES)
        time.sleep(1)
    samples = tracer.finish(session).assert_complete("id", "user")
    assert samples.definitions < samples.events / 2


def test_the_daemon_is_killed(build, product, workdir):
    with Daemon(workdir / "home", product) as doomed:
        tracer = Tracer(doomed, build)
        command = turmoil(tracer)
        session = doomed.start(*SAFE_FORMS, PLACES, options=BUFFERS)
        with tracer.running(command) as process:
            time.sleep(0.5)
            doomed.lttng("rotate", session.name)
            doomed.process.kill()
            time.sleep(1)
            assert process.poll() is None
    (chunk,) = (session.path / "archives").iterdir()
    tracer.read(chunk).assert_true_unless_unsure(*SAFE_FORMS)
