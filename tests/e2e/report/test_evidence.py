# SPDX-License-Identifier: MIT
"""No limit passes on what the trace missed: a crash, a call, or a source that was off."""

import signal

import pytest

from support.product import LIBC_WRAPPER, PRELOAD, PROVIDER


@pytest.fixture(scope="module")
def bad_free(build):
    return build("report/bad_free.c", flags=("-O0",))


def crash(tool, bad_free, how, *options):
    return tool.record(bad_free, how, options=options, status=128 + signal.SIGABRT)


def function_of(call):
    return call["frames"][0]["function"]


@pytest.mark.parametrize("options", [(), ("--no-compact",)])
def test_a_double_free_has_its_three_stacks(tool, bad_free, options):
    trace = crash(tool, bad_free, "twice", "--free-stacks", *options)
    (call,) = tool.report(trace)["bad_frees"]
    calls = (call["allocated_by"], call["first_freed_by"], call)
    assert call["kind"] == "double"
    assert list(map(function_of, calls)) == ["make", "drop", "drop_again"]
    text = tool.run("report", trace).stdout
    assert "a double free" in text and "freed again by\n      drop_again" in text


def test_a_free_of_what_was_never_allocated(tool, bad_free):
    trace = crash(tool, bad_free, "wild")
    assert [call["kind"] for call in tool.report(trace)["bad_frees"]] == ["never_allocated"]
    assert "record with --free-stacks" in tool.run("report", trace).stdout


def test_what_was_live_at_a_crash_is_listed_and_passes_no_limit(tool, bad_free):
    trace = crash(tool, bad_free, "neither")
    answer = tool.report(trace, "--by=leaks")
    assert (answer["value"], answer["sure"], answer["bad_frees"]) == (100, False, [])
    for limit in (0, "1G"):
        said = tool.run("report", trace, "--by=leaks", "--fail-above", limit, status=2).stderr
        assert "crashed" in said
    tool.run("report", trace, "--by=bytes", "--fail-above=0", status=1)


def record_by_hand(daemon, program, hooks):
    session = daemon.start("user", events="*")
    with daemon.spawn([program], preload=(hooks, PROVIDER)):
        pass
    return session.finish()


@pytest.mark.parametrize(
    "hooks, call, status",
    [
        (LIBC_WRAPPER, "malloc(800)", 0),
        (LIBC_WRAPPER, "aligned_alloc(32,800)", 2),
        (LIBC_WRAPPER, "valloc(800)", 2),
        (PRELOAD, "aligned_alloc(32,800)", 0),
    ],
)
def test_a_call_that_the_wrapper_misses(tool, build, daemon, hooks, call, status):
    program = build("report/aligned.c", flags=(f"-DALLOCATE={call}",))
    trace = record_by_hand(daemon, program, hooks)
    said = tool.run("report", trace, "--by=leaks", "--fail-above=1M", status=status).stderr
    assert (call.split("(")[0] in said) == bool(status)


@pytest.mark.parametrize("measure, option", [("wait", "--waits"), ("cpu", "--cpu")])
def test_an_event_that_is_only_enabled_proves_nothing(tool, build, daemon, measure, option):
    program = build("report/aligned.c")
    check = (f"--by={measure}", "--fail-above=1h")
    said = tool.run("report", record_by_hand(daemon, program, PRELOAD), *check, status=2).stderr
    assert f"Record with {option}" in said
    tool.run("report", tool.record(program, options=(option,)), *check)


@pytest.mark.parametrize("preload, status", [((), 2), (("liblttng-ust-fork.so.1",), 0)])
def test_a_program_that_may_fork_needs_the_fork_wrapper(tool, build, by_hand, preload, status):
    program = build("report/aligned.c", flags=("-DALLOCATE=(void *) fork", "-include", "unistd.h"))
    said = tool.run(
        "report", by_hand(program, preload=preload), "--by=leaks", "--fail-above=1M", status=status
    ).stderr
    assert ("liblttng-ust-fork.so" in said) == bool(status)


def test_what_libc_maps_by_itself_is_unattributed(tool, build):
    check = ("--by=mapped", "--fail-above=5M")
    alone = tool.record(build("report/arenas.c"), options=["--mmap"])
    assert tool.folded(alone, "mapped") == {"main;map_own": 4 << 20}
    tool.run("report", alone, *check)

    trace = tool.record(build("report/arenas.c"), "threads", options=["--mmap"])
    rows = tool.folded(trace, "mapped")
    assert rows["main;map_own"] == 4 << 20 and rows["[unattributed]"] > 8 << 20
    for selection in ([], ["--focus=map_own"]):
        assert "[unattributed]" in tool.run("report", trace, *check, *selection, status=2).stderr
    tool.run("report", trace, *check, "--ignore=[unattributed]")


@pytest.mark.parametrize(
    "loop, is_in_step",
    [
        ("1000", True),
        ("250", True),
        ("1000 sleeping", True),
        ("1371", False),
        ("1371 sleeping", False),
    ],
)
def test_a_loop_that_keeps_step_with_the_tick_is_noticed(tool, build, loop, is_in_step):
    command = (build("time/without_perf.c"), build("time/paced_loop.c"), *loop.split())
    # Other work would be given the processor at ticks, and so shift the loop's phase.
    trace = tool.record("nice", "-n", "-20", *command, options=["--cpu"])
    assert tool.report(trace, "--by=cpu", "--focus=plan")["sure"] != is_in_step
    # A loop that sleeps may instead miss every tick, and is then unsampled.
    assert ("lock-step" in tool.warnings(trace, "--by=cpu")) == is_in_step or "sleeping" in loop
    if is_in_step:
        limit = tool.report(trace, "--by=cpu")["value"] // 6
        tool.run("report", trace, "--by=cpu", "--fail-above", limit, "--focus=plan", status=2)


def test_unsampled_time_may_belong_to_any_function(tool, writer):
    writer.event("lttng_ust_callstack_time:sample", "work main", weight=1000, source=1)
    writer.event("lttng_ust_callstack_time:unsampled", weight=500)
    trace, check = writer.save(), ("--by=cpu", "--focus=work", "--fail-above")
    assert "[unsampled]" in tool.run("report", trace, *check, 1200, status=2).stderr
    tool.run("report", trace, *check, 1500)
