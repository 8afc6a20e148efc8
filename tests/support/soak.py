# SPDX-License-Identifier: MIT
"""Runs safety/turmoil.c while sessions come and go, and checks the stack of every event."""

import collections
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

from support.oracle import PLACES, SAFE_FORMS

ACTIVITIES = {"worker", "signal", "plugin", "thread", "child"}
BUFFERS = ("--subbuf-size=1M", "--num-subbuf=8")


def turmoil(tracer):
    plugins = [
        tracer.plugin("plugin_a"),
        tracer.plugin("plugin_b", 1000),
        tracer.plugin("plugin_c"),
    ]
    return [tracer.program("turmoil.c"), *plugins]


def check(tracer, path, figures):
    samples = tracer.read(path)
    shutil.rmtree(path)
    unsure = samples.assert_true_unless_unsure(*SAFE_FORMS)
    assert unsure.labels <= {"signal"}, unsure[:3]
    in_handlers = samples.where(lambda sample: sample.label == "signal").events
    figures.update(in_handlers=in_handlers)
    figures.update(events=samples.events, unsure=unsure.events, discarded=samples.discarded)
    return samples.labels


def soak(tracer, seconds, session_seconds):
    """Returns the run's figures. Each session overlaps the next, and is paused once."""
    figures = collections.Counter()
    daemon = tracer.daemon
    deadline = time.monotonic() + seconds
    seen = set()

    def start():
        figures.update(sessions=1)
        return daemon.start(*SAFE_FORMS, PLACES, options=BUFFERS, max_megabytes_per_cpu=512)

    # No fork wrapper: it calls dlopen in the child, which aborts if the parent was in dlopen too.
    with ThreadPoolExecutor(1) as checker:
        with tracer.running(turmoil(tracer)) as process:
            session = start()
            while time.monotonic() < deadline or seen != ACTIVITIES:
                assert process.poll() is None, process.stderr.read()
                time.sleep(session_seconds)
                previous, session = session, start()
                checked = checker.submit(check, tracer, previous.finish(), figures)
                daemon.sessions.remove(previous)
                time.sleep(session_seconds)
                daemon.lttng("stop", session.name)
                seen |= checked.result()
                session.start()
        check(tracer, session.finish(), figures)
    # A handler's stack is unsure only where it interrupts code without CFI, which is rare.
    assert figures["unsure"] < figures["in_handlers"] / 10, figures
    assert figures["discarded"] < figures["events"], figures
    figures.update({key: int(n) for key, n in (pair.split("=") for pair in process.output.split())})
    return figures
