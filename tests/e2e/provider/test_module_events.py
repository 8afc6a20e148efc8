# SPDX-License-Identifier: MIT
"""A dlopened library is described before its first stack, and again when a reader may need it."""

import time

import pytest

from support.oracle import resume

# Enough for every shortcut to have set in.
CALLS = ["call"] * 6
EVENTS = "test:*,lttng_ust_callstack:module"

pytestmark = pytest.mark.parametrize("form", ["user", "id"])


def plugin_events_before_stacks(session):
    """For each stack, the event that had last described a plugin."""
    latest = None
    for event in session.events():
        if event.name.startswith("test:"):
            yield latest
        elif "libplugin" in event["path"]:
            latest = event


def test_a_library_that_comes_back_is_described_again(daemon, tracer, form):
    plugins = [tracer.plugin(name) for name in ("plugin_a", "plugin_b", "plugin_a")]
    steps = [step for each in plugins for step in (f"dlopen={each}", *CALLS, "dlclose")]
    session = daemon.start(form, events=EVENTS)
    daemon.run([tracer.script, *steps])
    paths = [event["path"] for event in plugin_events_before_stacks(session)]
    assert paths == [str(plugin) for plugin in plugins for _ in CALLS]


def test_a_library_is_described_again_in_a_later_second(daemon, tracer, form):
    session = daemon.start(form, events=EVENTS)
    steps = [f"dlopen={tracer.plugin()}", *CALLS, "wait", "call", "wait"]
    with tracer.running([tracer.script, *steps]) as process:
        time.sleep(1.1)
        resume(process)
    *earlier, later = plugin_events_before_stacks(session)
    assert later.time - earlier[-1].time > 1
