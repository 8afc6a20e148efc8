# SPDX-License-Identifier: MIT
"""--fail-above, what makes it unsure, and --diff."""

import gzip
import json
import shutil
import subprocess

import pytest

from support.ctf import TraceWriter
from support.product import LIBC_WRAPPER, PROVIDER

LEAKS = ("--by=leaks", "--fail-above=0")
BETWEEN = ("--between", "loop_start", "loop_end")


@pytest.mark.parametrize(
    "measure, limit, status",
    [("leaks", 3077, 0), ("leaks", 3076, 1), ("leaks", "3K", 1), ("peak", "0.1M", 0)]
    + [("allocations", 117, 0), ("allocations", 116, 1)],
)
def test_the_status_says_whether_the_limit_holds(tool, heap_trace, measure, limit, status):
    result = tool.run("report", heap_trace, "--by", measure, "--fail-above", limit, status=status)
    assert ("above the limit" in result.stderr) == bool(status)
    assert "Top call stacks" in result.stdout


def test_a_limit_on_time_takes_units(tool, waits_trace):
    tool.run("report", waits_trace, "--by=lock-wait", "--fail-above=10ms", status=1)
    tool.run("report", waits_trace, "--by=lock-wait", "--fail-above=1000s")


def test_an_allocation_in_a_loop_fails(tool, loop_trace):
    check = ("report", loop_trace, *BETWEEN, "--by=allocations", "--fail-above=0")
    tool.run(*check, status=1)
    tool.run(*check, "--ignore=in_loop")


@pytest.mark.parametrize(
    "options, cause",
    [
        (("--between", "loop_strat", "loop_end", "--by=bytes"), "--between loop_strat"),
        (("--between", "loop_start", "lop_end", "--by=bytes"), "--between lop_end"),
        (("--event=maloc", "--by=events"), "--event"),
        (("--pid=1", "--by=leaks"), "--pid"),
        (("--heap=pool", "--by=leaks"), "--heap"),
        (("--begin=9999", "--by=leaks"), "--begin"),
        (("--by=lock-wait",), "--locks"),
    ],
)
def test_a_check_that_could_not_fail_does_not_pass(tool, loop_trace, options, cause):
    assert cause in tool.run("report", loop_trace, *options, "--fail-above=0", status=2).stderr


def test_lost_events_make_a_verdict_unsafe_unless_it_is_certain(tool, writer):
    writer.malloc(10, 0x10)
    writer.malloc(10, 0x20)
    writer.free(0x10)
    trace = writer.save(lost_events=7)
    assert "7 events were lost" in tool.run("report", trace, *LEAKS, status=2).stderr
    tool.run("report", trace, "--by=leaks", "--fail-above=100", status=2)
    tool.run("report", trace, "--by=allocations", "--fail-above=2", status=2)
    tool.run("report", trace, "--by=allocations", "--fail-above=1", status=1)
    assert "Warning: 7 events were lost" in tool.run("report", trace).stdout


def test_real_losses_are_counted(tool, build, daemon):
    tiny = ("--subbuf-size=4096", "--num-subbuf=2", "--read-timer=2000000")
    session = daemon.start("user", events="lttng_ust_libc:malloc", options=tiny)
    preload = ("liblttng-ust-libc-wrapper.so", "liblttng-ust-callstack.so")
    daemon.run([build("report/churn.c"), 50000], preload=preload)
    trace = session.finish()
    totals = tool.report(trace)["trace"]
    assert totals["lost_events"] > 0 and totals["lost_events"] + totals["events"] >= 50000
    assert {"lost-events", "no-frees"} <= set(tool.warnings(trace))
    tool.run("report", trace, *LEAKS, status=2)


def test_a_recording_stopped_by_its_size_limit_is_unsafe(tool, build):
    options = ("--max-size=1M", "--buffer-size=256K")
    trace = tool.record(build("report/churn.c"), 2000000, options=options)
    assert "incomplete" in tool.warnings(trace)
    tool.run("report", trace, *LEAKS, status=2)


def test_every_format_says_that_an_answer_is_not_sure(tool, writer, heap_trace):
    writer.malloc(10, 0x10)
    for trace, is_sure in ((writer.save(lost_events=7), False), (heap_trace, True)):
        for name in ("text", "folded", "pprof", "html"):
            result = tool.run("report", trace, "--format", name, text=False)
            written = gzip.decompress(result.stdout) if name == "pprof" else result.stdout
            assert (b"are not sure" in (result.stderr if name == "folded" else written)) != is_sure
        perfetto = json.loads(tool.run("report", trace, "--format=perfetto").stdout)
        assert tool.report(trace)["sure"] == perfetto["metadata"]["sure"] == is_sure


def test_a_mistyped_function_does_not_pass_and_an_idle_one_does(tool, loop_trace):
    check = ("report", loop_trace, "--by=allocations", "--fail-above=0")
    assert "--focus in_lop." in tool.run(*check, "--focus=in_lop", status=2).stderr
    tool.run(*check, *BETWEEN, "--focus=between_turns", "--focus=in_lop", status=2)
    tool.run(*check, "--focus=in_loop", "--focus=in_lop", status=1)
    tool.run(*check, *BETWEEN, "--focus=between_turns")
    tool.run(*check, "--focus=qsort", "--focus=used")


def test_a_missing_binary_keeps_focus_and_ignore_from_passing(tool, build, workdir):
    program = shutil.copy(build("report/under.c"), workdir / "program")
    check = ("report", tool.record(program), "--by=leaks")
    tool.run(*check, "--ignore=elsewhere", "--fail-above=40")
    tool.run(*check, "--focus=qsort", "--fail-above=0")
    program.unlink()
    for option in ("--focus=chosen", "--focus=qsort", "--ignore=elsewhere"):
        for limit in ("--fail-above=40", "--fail-above=1G"):
            said = tool.run(*check, option, limit, status=2).stderr
            assert "binary is missing" in said and "--symbols" in said
    tool.run(*check, "--fail-above=1G")


def test_a_stripped_programs_function_is_not_taken_for_libcs(tool, build):
    trace = tool.record(build("report/under.c", flags=("-O2", "-s", "-Dchosen=step")))
    for name in ("elsewhere", "step"):
        assert "stripped" in tool.run("report", trace, *LEAKS, "--focus", name, status=2).stderr


@pytest.mark.parametrize("stack", ["inner ...", "inner ?", 12345, None])
def test_only_stacks_that_might_decide_it_make_an_answer_unsure(tool, writer, stack):
    writer.malloc(10, 0x10, "parse main")
    writer.malloc(20, 0x20, "other main")
    writer.malloc(40, 0x30, stack)
    writer.free(0x30)
    trace = writer.save()

    def status(measure, option, limit):
        options = ("--by", measure, option, "--fail-above", limit)
        return tool.run("report", trace, *options, status=None).returncode

    assert [status("bytes", "--focus=parse", limit) for limit in (9, 10, 99)] == [1, 2, 2]
    assert [status("bytes", "--ignore=parse", limit) for limit in (19, 20, 99)] == [1, 2, 2]
    assert [status("leaks", "--focus=parse", limit) for limit in (9, 10)] == [1, 0]
    assert [status("leaks", "--ignore=parse", limit) for limit in (19, 20)] == [1, 0]
    assert [status("events", "--focus=parse", limit) for limit in (0, 1)] == [1, 2]


@pytest.mark.parametrize("code", ["began-late", "ended-early"])
@pytest.mark.parametrize("wrapper", [LIBC_WRAPPER, "liblttng-ust-callstack-preload.so"])
def test_leaks_are_not_sure_in_a_part_of_a_programs_life(tool, build, daemon, code, wrapper):
    def start():
        return daemon.start("user", events="lttng_ust_libc:*,lttng_ust_callstack:*")

    session = start() if code == "ended-early" else None
    command = [build("report/churn.c"), 3000, 0]
    with daemon.spawn(command, preload=(wrapper, PROVIDER), stdin=subprocess.PIPE) as program:
        assert program.stdout.readline() == "ready\n"
        trace = session and session.finish()
        session = session or start()
        program.communicate("\n")
    trace = trace or session.finish()
    assert tool.warnings(trace) == [code]
    tool.run("report", trace, *LEAKS, status=2)
    tool.run("report", trace, "--by=allocations", "--fail-above=9999")


def test_a_time_of_day_may_be_the_next_days(tool, writer):
    """The trace begins at 22:13:20."""
    for hour in range(4):
        writer.malloc(1 << hour, 0x10 << hour, time=hour * 3600 * 10**9)
    trace = writer.save()

    def total(*options):
        return tool.report(trace, "--by=bytes", *options, env={"TZ": "UTC"})["value"]

    assert total("--begin=00:05") == 4 + 8
    assert total("--end=00:05") == 1 + 2
    assert total("--begin=23:00", "--end=01:00") == 2 + 4
    assert total("--begin=22:00", "--end=23:00") == 1
    assert total("--end=22:00") == 0
    tool.run("report", trace, "--begin=23:00", "--end=22:59", status=2)


def test_functions_that_changed_by_opposite_amounts_have_one_order(tool, workdir):
    traces = [TraceWriter(workdir / name) for name in ("before", "after")]
    for number, name in enumerate("badc"):
        traces[name in "ac"].malloc(5, 0x10 << number, name)
    report = tool.report(traces[1].save(), "--diff", traces[0].save(), "--by=bytes")
    assert [row["function"] for row in report["functions"]] == list("acbd")


def test_diff_compares_builds_by_function(tool, version_traces):
    first, second = version_traces
    report = tool.report(second, "--diff", first, "--by=bytes")
    rows = {row["frames"][0]["function"]: (row["before"], row["after"]) for row in report["stacks"]}
    assert rows == {"growing": (100, 500), "removed": (30, 0), "steady": (64, 64)}
    assert (report["value"], report["base"]["totals"]["bytes"]) == (370, 194)
    compare = ("report", second, "--diff", first, "--by=bytes")
    text = tool.run(*compare).stdout
    assert "+400 B (from 100 B to 500 B)\n      growing\n      main\n" in text
    assert "steady" not in text
    folded = tool.run(*compare, "--format=folded").stdout
    assert folded == "main;growing 100 500\nmain;removed 30 0\nmain;steady 64 64\n"
    tool.run(*compare, "--fail-above=370")
    tool.run(*compare, "--fail-above=369", status=1)
    tool.run("report", first, "--diff", second, "--by=bytes", "--fail-above=0")
