# SPDX-License-Identifier: MIT
"""The C API's programs in doc/examples."""

import re
import signal

import pytest

from support.examples import build_example


@pytest.fixture
def run(daemon, product, workdir):
    return lambda name, **options: daemon.run(
        [build_example(product, name, workdir)], preload=(), **options
    )


def functions(printed):
    return re.findall(r"\((\w*)\+", printed)


def test_backtrace(run):
    printed = run("backtrace").stderr
    assert functions(printed)[:2] == ["warn_with_stack", "main"]
    assert functions(printed.splitlines()[-1]) == ["_start"]


def test_crash(run):
    printed = run("crash", status=128 + signal.SIGSEGV).stderr
    assert functions(printed)[:2] == ["read_setting", "main"]


def test_own_field(daemon, run):
    session = daemon.start("user", events="example:*")
    run("own_field")
    (event,) = session.events()
    # The job is queued one call below main, and fails in main.
    assert [hex(address) for address in event["queued_from"][2:]] == event.stack().frames[1:] != []


def test_pool(daemon, run):
    session = daemon.start("names", events="lttng_ust_callstack_heap:*")
    run("pool")
    events = session.events()
    kinds = [event.name.split(":")[1] for event in events]
    assert (kinds.count("alloc"), kinds.count("free")) == (50, 45)
    assert {(event["heap"], event.stack("names").frames[0]) for event in events} == {
        ("packets", "receive")
    }


def test_jit(run):
    first, second = re.findall(r"at \+(\d+), with (\d+) frames", run("jit").stdout)
    assert int(first[0]) < int(second[0]) < 64
    assert int(first[1]) == int(second[1]) > 1
