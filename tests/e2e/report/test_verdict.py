"""--fail-above, --suppressions and --diff."""

import pytest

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


SUPPRESSIONS = "# Known leaks\nleak:leak_three\n\nleak:^leak_after_*_realloc$\n"


@pytest.mark.parametrize(
    "content",
    [
        SUPPRESSIONS.encode(),
        SUPPRESSIONS.rstrip().encode("utf-8-sig"),
        SUPPRESSIONS.replace("\n", "\r\n").encode(),
        SUPPRESSIONS.replace("\n", "\r").encode(),
        SUPPRESSIONS.replace("\n", "\r\n").encode("utf-16"),
        SUPPRESSIONS.encode("utf-16-be"),
        SUPPRESSIONS.replace("\n", " \u00a0\n\t").replace("leak:", "leak: ").encode(),
        SUPPRESSIONS.replace("Known", "Caf\xe9").replace("three", "three # old").encode("latin-1"),
        b"leak:heap_cases.c\n",
        b"leak:/heap_cases$\n",
        b"leak:^main$\n",
    ],
)
def test_suppressions_hold_however_they_were_saved(tool, heap_trace, workdir, content):
    (workdir / "leaks.supp").write_bytes(content)
    report = tool.report(heap_trace, *LEAKS, "--suppressions=leaks.supp")
    assert (report["value"], report["totals"]["suppressed_bytes"]) == (0, 3077)


def test_suppressions_hide_nothing_else(tool, heap_trace, workdir):
    (workdir / "one").write_text("leak:three\nleak:^after_failed\nleak:leak_after$\nleak:l?ak\n")
    leaks = tool.folded(heap_trace, "leaks", "--suppressions=one")
    assert leaks == {"main;leak_after_failed_realloc": 77}
    assert tool.folded(heap_trace, "bytes", "--suppressions=one")["main;leak_three"] == 3000


@pytest.mark.parametrize("line", ["leak_three", "leak:", "race:main", "{"])
def test_a_bad_suppression_is_named_by_its_line(tool, heap_trace, workdir, line):
    (workdir / "bad").write_text(f"# fine\r\n{line}\n")
    error = tool.run("report", heap_trace, "--suppressions=bad", status=2).stderr
    assert f"bad:2: '{line}'" in error and "leak:PATTERN" in error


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
