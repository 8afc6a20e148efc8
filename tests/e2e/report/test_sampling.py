# SPDX-License-Identifier: MIT
"""record --sample, and what report makes of it. Bounds are six or more deviations wide."""

import re
import shutil
import signal
from collections import Counter

import pytest

from support import recording
from support.analysis import pprof
from support.daemon import wait_until
from support.page import Page
from support.product import MIMALLOC, PRELOAD, PROVIDER
from support.service import build_service, tell

MEBIBYTE = 1 << 20
CALLS = {
    "tiny": (4_000_000, 1),
    "empty": (4_000_000, 0),
    "huge": (3, 8 * MEBIBYTE),
    "tick": (20_000, 4000),
    "tock": (20_000, 94),
    "zeroed": (20_000, 300),
    "aligned": (10_000, 640),
    "outgrown": (10_000, 500),
    "resized": (10_000, 900),
}


@pytest.fixture(scope="module")
def sampled(build):
    return build("report/sampled.c")


@pytest.fixture(scope="module")
def serving(build):
    return build("report/serving.c", libs=("-ldl",))


@pytest.fixture(scope="module")
def plugin(build):
    return build.library("report/serving.c", flags=("-O2", "-DAS_PLUGIN"))


@pytest.fixture(scope="module")
def trace(shared_tool, sampled):
    return shared_tool.record(sampled, options=("--sample=4K",))


@pytest.fixture(scope="module")
def service_trace(shared_tool, serving):
    return shared_tool.record(serving, 1500, options=("--sample=16K",), status=128 + 9)


@pytest.fixture
def recorder(product, workdir):
    made = recording.Tool(product.tool, workdir)
    yield made
    made.end_processes()


def by_function(report, key="value"):
    sums = Counter()
    for stack in report["stacks"]:
        sums[stack["frames"][0]["function"]] += stack[key]
    return sums


def assert_estimates(report, truths):
    values, errors = by_function(report), by_function(report, "error")
    for function, truth in truths.items():
        assert abs(values[function] - truth) <= 3.5 * errors[function] <= 0.5 * truth, function


def assert_unbiased(tool, trace):
    counts = {name: count for name, (count, _) in CALLS.items()}
    assert_estimates(tool.report(trace, "--by=allocations"), counts)
    sizes = {name: count * size for name, (count, size) in CALLS.items()}
    assert_estimates(tool.report(trace, "--by=bytes"), sizes)


def test_counts_and_bytes_are_unbiased(tool, trace):
    assert_unbiased(tool, trace)
    assert tool.report(trace)["trace"]["events"] < 100_000


@pytest.mark.parametrize("interval", ["1K", "4K", "8K"])
def test_counts_are_unbiased_with_one_sample_for_each_stack(tool, build, interval):
    program = build("report/many_stacks.c", flags=("-O0",))
    trace = tool.record(program, options=(f"--sample={interval}",))
    answer = tool.report(trace, "--by=allocations")
    assert len(answer["stacks"]) > 1000
    assert abs(answer["value"] - 4096) <= 3.5 * answer["error"] < 1000


def test_another_allocator_is_sampled_once(tool, sampled):
    command = ("env", f"LD_PRELOAD={MIMALLOC}", sampled)
    assert_unbiased(tool, tool.record(*command, options=("--sample=4K",)))


def test_frees_and_reallocs_end_their_samples(tool, trace):
    report = tool.report(trace, "--by=leaks")
    leaks = {"zeroed": 6_000_000, "resized": 9_000_000, "not_resized": 2 * MEBIBYTE}
    assert_estimates(report, {**leaks, "huge": 24 * MEBIBYTE})
    assert not {"tiny", "tick", "tock", "outgrown"} & set(by_function(report))
    assert report["sure"] and tool.warnings(trace, "--by=leaks") == ["estimate"]
    report = tool.report(trace, "--by=temporary")
    assert_estimates(report, {"tick": 20_000, "outgrown": 10_000})
    assert "zeroed" not in by_function(report)
    assert_estimates(tool.report(trace, "--by=peak"), {"zeroed": 6_000_000})


def test_children_draw_their_own_samples(tool, sampled):
    trace = tool.record(sampled, "forks", options=("--sample=4K",))
    report = tool.report(trace, "--by=leaks", "--group-by=process")
    assert 40 < len(report["groups"]) < 130
    assert by_function(report)["huge"] == 8 * MEBIBYTE


def test_every_format_says_that_it_estimates(tool, trace):
    text = tool.run("report", trace, "--by=bytes").stdout
    assert "are estimates" in text and text.count("+/-") >= 8
    assert "+/-" in tool.run("report", trace, "--group-by=size").stdout.split("Sums of")[1]
    for name in ("html", "perfetto", "json"):
        assert "are estimates" in tool.run("report", trace, "--format", name).stdout
    assert all(stack.startswith("[estimates];") for stack in tool.folded(trace, "bytes"))
    assert "are estimates" in pprof(tool, trace, ask=("-comments",))
    assert "error" in pprof(tool, trace, ask=("-tags",))


def test_a_limit_within_the_error_is_not_judged(tool, trace):
    report = tool.report(trace, "--by=leaks")
    value, error = report["value"], report["error"]
    for limit, status in ((value + error, 0), (value, 2), (value - error - 1, 1)):
        result = tool.run("report", trace, "--by=leaks", "--fail-above", limit, status=status)
        assert ("+/-" in result.stderr) == (status == 2)
    tool.run("report", trace, "--diff", trace, "--by=leaks", "--fail-above=0", status=2)


def test_no_sample_does_not_prove_that_there_was_nothing(tool, trace):
    options = ("--by=leaks", "--focus=tiny")
    assert tool.report(trace, *options)["value"] == 0
    tool.run("report", trace, *options, "--fail-above=0", status=2)
    tool.run("report", trace, *options, "--fail-above=20K")


def test_a_session_by_hand_has_samples(tool, daemon, sampled):
    session = daemon.start("id", events="lttng_ust_callstack_sample:*,lttng_ust_callstack:*")
    daemon.run([sampled], preload=(PRELOAD, PROVIDER), env={"LTTNG_CALLSTACK_SAMPLE": "4K"})
    assert_unbiased(tool, session.finish())


def test_a_sample_can_fire_a_trigger(tool, daemon, sampled):
    session = daemon.start("id", events="lttng_ust_callstack_sample:*")
    rule = ("--type=user", "--name=lttng_ust_callstack_sample:alloc", "--filter=size > 8000000")
    action = ("--action=stop-session", session.name)
    daemon.lttng("add-trigger", "--name=huge", "--condition=event-rule-matches", *rule, *action)

    def is_active():
        listing = daemon.lttng("--mi=xml", "list", session.name).stdout
        return re.search(r"<enabled>(\w+)", listing)[1] == "true"

    try:
        assert is_active()
        daemon.run([sampled], preload=(PRELOAD, PROVIDER), env={"LTTNG_CALLSTACK_SAMPLE": "4K"})
        wait_until(lambda: not is_active(), "it fires")
    finally:
        daemon.lttng("remove-trigger", "huge")


def test_a_bad_variable_is_named(daemon, sampled):
    env = {"LTTNG_CALLSTACK_SAMPLE": "often"}
    result = daemon.run([sampled], preload=(PRELOAD, PROVIDER), env=env)
    assert "LTTNG_CALLSTACK_SAMPLE must be a size" in result.stderr


def assert_whole_heap(tool, trace):
    report = tool.report(trace, "--by=live")
    live = by_function(report)
    assert (live["load_settings"], live["plugin_start"]) == (5 * MEBIBYTE, 3 * MEBIBYTE)
    assert live["churn"] < MEBIBYTE and live["cache_entry"] < 11_000_000
    assert report["sure"], report["warnings"]
    assert "load_settings" not in by_function(tool.report(trace, "--by=bytes"))
    return report


def test_a_late_session_by_hand_gets_the_whole_heap(tool, daemon, serving, plugin):
    env = {"LTTNG_CALLSTACK_SAMPLE": "16K"}
    options = {"preload": (PRELOAD, PROVIDER), "env": env, "stdin": -1}
    with daemon.spawn([serving, 0, plugin], **options) as process:
        assert process.stdout.readline() == "ready\n"
        session = daemon.start("id", events="lttng_ust_callstack_sample:*,lttng_ust_callstack:*")
        process.communicate("")
    assert_whole_heap(tool, session.finish())


def test_any_chunk_answers_for_the_whole_heap(tool, recorder, serving, plugin):
    archives = recorder.trace / "archives"
    options = ("-o", recorder.trace, "--sample=16K", "--keep=3s", "--stacks=user")
    with recorder.start("record", *options, "--", serving, 0, plugin) as process:
        assert process.stdout.readline() == "ready\n"
        wait_until(lambda: list(archives.glob("*-4")), "five chunks are finished")
        recording.finish(process, input="")
    (chunk,) = archives.glob("*-4")
    shutil.copytree(chunk, tool.directory / "chunk")
    report = assert_whole_heap(tool, tool.directory / "chunk")
    assert "restated" in [warning["code"] for warning in report["warnings"]]
    assert by_function(tool.report(recorder.trace, "--by=live"))["load_settings"] == 5 * MEBIBYTE


def snapshots_of(tool, recorder, command, *options):
    """One that has overwritten its beginning, and the one at the exit."""
    options = ("-o", recorder.trace, "--snapshot", "--sample=16K", "--buffer-size=512K", *options)
    with recorder.start("record", *options, "--", *command) as process:
        assert process.stdout.readline() == "ready\n"
        while True:
            process.send_signal(signal.SIGUSR1)
            assert "wrote a snapshot" in process.stderr.readline()
            latest = max(recorder.trace.glob("snapshot-*"), key=lambda path: path.stat().st_mtime)
            if "load_settings" not in by_function(tool.report(latest, "--by=bytes")):
                break
        earlier = set(recorder.trace.glob("snapshot-*"))
        recording.finish(process, input="")
    return latest, *set(recorder.trace.glob("snapshot-*")) - earlier


def test_any_snapshot_answers_for_the_whole_heap(tool, recorder, serving, plugin):
    asked, last = snapshots_of(tool, recorder, (serving, 0, plugin))
    assert_whole_heap(tool, asked)
    assert_whole_heap(tool, last)


def test_what_a_filter_leaves_out_is_not_restated(tool, serving):
    options = ("--sample=16K", "--snapshot", "--under=load_settings")
    trace = tool.record(serving, options=options, input="")
    assert by_function(tool.report(trace, "--by=live")) == {"load_settings": 5 * MEBIBYTE}
    assert len(tool.view(trace, "--event=live", "--all")) == 1


def test_a_part_with_no_restatement_is_not_sure(tool, daemon, serving):
    events = "lttng_ust_callstack_sample:alloc,lttng_ust_callstack_sample:free"
    session = daemon.start("user", events=f"{events},lttng_ust_callstack:*")
    env = {"LTTNG_CALLSTACK_SAMPLE": "16K"}
    with daemon.spawn([serving, 1000], preload=(PRELOAD, PROVIDER), env=env) as process:
        assert process.stdout.readline() == "ready\n"
        daemon.lttng("rotate", session.name)
    (chunk,) = (session.finish() / "archives").glob("*-1")
    assert "partial" in tool.warnings(chunk, "--by=live")
    tool.run("report", chunk, "--by=live", "--fail-above=1G", status=2)


def test_growth_is_the_leak_and_not_the_cache_or_the_bursts(tool, service_trace):
    report = tool.report(service_trace, "--by=growth")
    growth = by_function(report)
    assert growth.most_common(1)[0][0] == "drip" and report["unit"] == "bytes_per_hour"
    assert not {"burst", "load_settings"} & set(growth)
    hours = report["trace"]["duration_ns"] / 3.6e12
    assert 0.3 < growth["drip"] * hours / (1500 * 3000) < 3
    assert "an hour (" in tool.run("report", service_trace, "--by=growth").stdout


def test_the_page_has_the_same_estimates(tool, service_trace, browser):
    tool.run("report", service_trace, "-o", "page.html")
    page, totals = Page(browser, tool.directory / "page.html"), tool.report(service_trace)["totals"]
    for view in ("", "begin=0"):
        page.load(view)
        shown = page.totals()
        assert (shown["live"], shown["growth"]) == (totals["live"], totals["growth"])


@pytest.mark.parametrize("measure", ["bytes", "allocations", "peak", "leaks"])
def test_the_page_has_the_same_errors(tool, trace, browser, measure):
    tool.run("report", trace, "-o", "page.html")
    page = Page(browser, tool.directory / "page.html")
    for grouping in ("function", "thread"):
        groups = tool.report(trace, f"--by={measure}", f"--group-by={grouping}")["groups"]
        page.load(f"by={measure}&group={grouping}")
        shown = {row[measure]: row["+/-"] for row in page.table() if row[measure]}
        assert any(shown.values())
        errors = {each["value"]: each["error"] for each in groups if each["value"]}
        assert shown == pytest.approx(errors, abs=1)
    assert "+/-" in page.find("[aria-pressed=true]").text


def test_a_process_that_did_not_end_has_no_leaks(tool, service_trace):
    assert not tool.report(service_trace, "--by=leaks")["stacks"]
    result = tool.run("report", service_trace, "--by=leaks", "--fail-above=1G", status=2)
    assert "did not end" in result.stderr and "--by growth" in result.stderr
    assert "no process ended: see --by growth" in tool.run("report", service_trace).stdout
    truths = {"load_settings": 5 * MEBIBYTE, "cache_entry": 8_000_000, "drip": 4_497_000}
    assert_estimates(tool.report(service_trace, "--by=live"), truths)


def test_live_is_taken_at_the_end_of_the_selection(tool, writer):
    writer.malloc(100, 0x1000, "early main")
    writer.malloc(20, 0x2000, "kept main")
    writer.free(0x1000)
    writer.malloc(3, 0x3000, "late main")
    trace = writer.save()
    assert tool.folded(trace, "live") == {"main;kept": 20, "main;late": 3}
    end = f"--end={tool.view(trace)[1]['elapsed_ns']}ns"
    assert tool.folded(trace, "live", end) == {"main;early": 100, "main;kept": 20}


def test_growth_needs_no_samples(tool, recorder, serving):
    options = ("-o", recorder.trace, "--duration=2s", "--max-size=1G")
    with recorder.start("record", *options, "--", serving) as process:
        assert "--duration is over" in process.stderr.readline()
        recording.finish(process, input="")
    report = tool.report(recorder.trace, "--by=growth")
    assert (
        report["stacks"][0]["frames"][0]["function"] == "drip" and report["error"] < report["value"]
    )
    assert "--by growth" in tool.run("report", recorder.trace, "--by=leaks").stdout


def test_the_printed_script_samples_too(tool, daemon, sampled):
    trace = tool.directory / "scripted"
    script = tool.run("record", "--print-script", "--sample=64K", "-o", trace, sampled).stdout
    script = script.replace("command lttng", "command lttng --no-sessiond --group=none")
    daemon.run(["sh", "-c", script], preload=(), as_ordinary_user=True)
    answer = tool.report(trace, "--by=bytes", "--focus=tick")
    assert answer["value"] == pytest.approx(80_000_000, rel=0.2) and answer["error"] > 0


def test_flushes_of_a_quiet_recording_do_not_count_towards_its_size(tool, workdir):
    script = "import time\nfor _ in range(80): bytearray(1 << 20); time.sleep(0.1)"
    options = ("--sample=512K", "--max-size=16M", "-o", workdir / "trace")
    said = tool.run("record", *options, "--", "/usr/bin/python3", "-c", script).stderr
    assert "none lost" in said and "--max-size" not in said


def test_flushes_do_not_count_towards_what_a_relay_is_sent(tool):
    script = "import time\nfor _ in range(80): bytearray(1 << 20); time.sleep(0.1)"
    with recording.relay(tool.directory) as url:
        options = ("--sample=512K", "--max-size=16M", "--url", url)
        said = tool.run("record", *options, "--", "/usr/bin/python3", "-c", script).stderr
    assert "none lost" in said and "--max-size" not in said
    kibibytes = float(re.search(r"([\d.]+) KiB of events", said)[1])
    assert 0 < kibibytes * 1024 < recording.tree_size(tool.directory / "relay")


@pytest.mark.parametrize("packing, mebibytes", [([], 1), (["--no-compact"], 8)])
def test_a_recording_to_a_relay_stops_at_its_size(tool, build, packing, mebibytes):
    with recording.relay(tool.directory) as url:
        options = ("--heap", *packing, f"--max-size={mebibytes}M", "--url", url)
        with recording.Tool(tool.path, tool.directory).start(
            "record", *options, build_service(build)
        ) as record:
            recording.await_ready(record)
            tell(record, "scatter")
            assert "reached --max-size" in record.stderr.readline()
            recording.finish(record, 7)
    assert 0.8 < recording.tree_size(tool.directory / "relay") / (mebibytes * MEBIBYTE) < 3
