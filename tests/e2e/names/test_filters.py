# SPDX-License-Identifier: MIT
"""Filters and triggers that look at the stack."""

import subprocess

import pytest

from support.daemon import ordinary_user, wait_until
from support.examples import build_example
from support.product import LIBC_WRAPPER, PROVIDER
from support.trace import read_events

HEAP = (LIBC_WRAPPER, PROVIDER)
MALLOC = "lttng_ust_libc:malloc"
IN_CONTROL_LOOP = '$app.callstack:names == "*control_loop*"'


@pytest.fixture
def robot(product, workdir):
    return build_example(product, "robot", workdir)


@pytest.fixture
def add_trigger(daemon):
    def add(event, *arguments):
        rule = ("--condition", "event-rule-matches", "--type", "user", "--name", event)
        daemon.lttng("add-trigger", "--name", "tested", *rule, *arguments)

    yield add
    daemon.lttng("remove-trigger", "tested", check=False)


@pytest.fixture
def listen(daemon, product, workdir):
    """Starts the example listener, and gives a function that waits for what it prints."""
    started = []

    def start():
        command = [build_example(product, "listener", workdir), "tested"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, env=daemon.env, **pipes, **ordinary_user()))
        assert started[0].stderr.readline() == "Listening\n"
        return lambda: started[0].communicate(timeout=60)[0].rstrip("\n")

    yield start
    for process in started:
        with process:
            process.kill()


def test_a_filter_keeps_exactly_the_events_under_a_library(daemon):
    events = "lttng_ust_libc:*"
    everything = daemon.start("modules", events=events)
    kept = daemon.start(events=events, filter='$app.callstack:modules == "*libsqlite3*"')
    query = "import _sqlite3; _sqlite3.connect('').execute('select 1')"
    daemon.run(["/usr/bin/python3", "-ISc", query], preload=HEAP)
    all_events = everything.events()
    under = [event for event in all_events if "libsqlite3" in (event.value("modules") or "")]
    assert 100 < len(under) < len(all_events)
    assert [(event.name, event["ptr"]) for event in kept.events()] == [
        (event.name, event["ptr"]) for event in under
    ]


def test_a_filter_combines_the_payload_and_a_function(daemon, robot):
    condition = 'size > 4096 && $app.callstack:names == "*parse_request*"'
    session = daemon.start("names", events=MALLOC, filter=condition)
    daemon.run([robot, 0], preload=HEAP)
    (event,) = session.events()
    assert event["size"] == 10000
    assert event.stack("names").frames[:2] == ["parse_request", "main"]


def test_a_filter_can_mention_several_forms(daemon, robot):
    condition = (
        '$app.callstack:names_1 != "load_map ..." && $app.callstack:modules == "robot+*"'
        ' && $app.callstack:names != $app.callstack:modules && $app.callstack:names != "log_*"'
    )
    session = daemon.start(events=MALLOC, filter=condition)
    daemon.run([robot, 10], preload=HEAP)
    assert [event["size"] for event in session.events()] == [100, 10000]


def test_without_the_provider_a_filter_passes_nothing(daemon, robot):
    everything = daemon.start(events=MALLOC)
    kept = daemon.start(events=MALLOC, filter='$app.callstack:names != "*nowhere*"')
    daemon.run([robot, 0], preload=(LIBC_WRAPPER,))
    assert everything.events() and not kept.events()


def test_a_trigger_takes_a_snapshot_of_an_allocation_in_the_loop(
    daemon, robot, add_trigger, listen
):
    session = daemon.create("--snapshot").channel("names", events=MALLOC, options=()).start()
    actions = ("--action", "snapshot-session", session.name, "--action", "notify")
    add_trigger(MALLOC, "--filter", IN_CONTROL_LOOP, "--capture", "$app.callstack:names", *actions)
    heard = listen()
    daemon.run([robot, 9], preload=HEAP)
    daemon.run([robot, 20], preload=HEAP)
    assert heard().startswith("log_overrun control_loop main ")

    def snapshots():
        return sorted(session.path.glob("snapshot-*"), key=lambda path: path.name[-1])

    wait_until(lambda: len(snapshots()) >= 2, "each allocation has its snapshot")
    session.finish()
    assert len(snapshots()) == 2
    caught = [event for event in read_events(snapshots()[1]) if event["size"] == 80]
    assert caught[0].stack("names").frames[:3] == ["log_overrun", "control_loop", "main"]


@pytest.mark.parametrize("form", ["names", "modules", "user"])
def test_the_longest_value_reaches_a_listener(
    daemon, start_host, plugin, add_trigger, listen, form
):
    session = daemon.start(form)
    add_trigger("test:mark", "--capture", f"$app.callstack:{form}", "--action", "notify")
    heard = listen()
    start_host().load(plugin(f"-DHIDDEN={'f' * 36}", name="m" * 29)).call(200).finish()
    (event,) = session.events()
    assert heard() == event.value(form)
    assert form == "user" or len(event.value(form)) > 3960
