# SPDX-License-Identifier: MIT
"""record --cpu, and the measure cpu."""

import shlex
import subprocess

import pytest

from support.analysis import pprof

MILLISECOND = 10**6


@pytest.fixture(scope="module")
def cpu_trace(shared_tool, spending):
    return shared_tool.record(spending, "cpu", options=["--cpu"])


def assert_right_times(report):
    totals = {entry["function"]: entry["total"] for entry in report["functions"]}
    expected = {"in_main": 300, "in_thread": 200, "in_child": 100, "after_exec": 100}
    assert {name: totals[name] / MILLISECOND for name in expected} == pytest.approx(
        expected, rel=0.15, abs=35
    )
    assert report["value"] >= 700 * MILLISECOND and report["unit"] == "nanoseconds"
    assert report["functions"][0]["function"] == "spin" and report["sure"]


def test_threads_children_and_their_programs_get_their_own_time(tool, cpu_trace):
    report = tool.report(cpu_trace)
    assert report["measure"] == "cpu"
    assert_right_times(report)
    assert {"main;use_cpu;in_main;spin", "in_thread;spin"} <= set(tool.folded(cpu_trace, "cpu"))
    assert "in_thread" in pprof(tool, cpu_trace)


def test_perf_events_keep_the_frequency_where_they_are_allowed(tool, build, cpu_trace):
    is_allowed = not subprocess.run([build("time/has_perf.c")]).returncode
    report = tool.report(cpu_trace)
    assert ("by perf events" in tool.run("report", cpu_trace).stdout) == is_allowed
    assert report["totals"]["cpu_samples"] > (500 if is_allowed else 50)


def test_without_perf_events_the_tick_gives_the_same_times(tool, build, spending):
    trace = tool.record(build("time/without_perf.c"), spending, "cpu", options=["--cpu"])
    assert_right_times(tool.report(trace))
    assert "by the kernel's tick" in tool.run("report", trace).stdout


def test_a_lower_frequency_gives_fewer_and_heavier_samples(tool, spending):
    report = tool.report(tool.record(spending, "cpu", options=["--cpu", "--frequency=50"]))
    assert 20 <= report["totals"]["cpu_samples"] <= 70 and report["value"] >= 700 * MILLISECOND


@pytest.mark.parametrize("options", [(), ("--heap", "--waits"), ("--no-compact",)])
def test_the_program_keeps_its_signals_and_is_never_interrupted(tool, spending, options):
    trace = tool.record(spending, "unnoticed", options=["--cpu", "--frequency=10000", *options])
    assert any("notice_nothing" in stack for stack in tool.folded(trace, "cpu"))


def test_nothing_is_left_armed_for_a_program_that_is_not_recorded(tool, build):
    static = build("time/spending.c", flags=("-O2", "-static"))
    script = 'for i in 1 2 3 4 5; do (exec "$0" execed) || exit 1; done'
    tool.record("sh", "-c", script, static, options=["--cpu", "--frequency=20000"])


def test_the_page_narrows_as_report_does(open_page, tool, cpu_trace):
    page, whole = open_page(cpu_trace), tool.report(cpu_trace)
    page.load(f"by=cpu&end={whole['trace']['duration_ns'] // 2}")
    options = shlex.split(page.texts("#narrowed code")[0])
    assert 0 < page.totals()["cpu"] == tool.report(cpu_trace, *options)["value"] < whole["value"]


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--cpu --reachability", "keep lost blocks alive"),
        ("--cpu --print-script", "only under record"),
        ("--cpu --frequency=0", "from 1 to 20000"),
        ("--frequency=99", "Add --cpu"),
        ("--min-wait=1ms", "Add --waits"),
        ("--waits --min-wait=5", "such as 50us"),
    ],
)
def test_what_cannot_be_recorded_is_refused(tool, options, cause):
    assert cause in tool.run("record", *options.split(), "--", "true", status=125).stderr
