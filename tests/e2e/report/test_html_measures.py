# SPDX-License-Identifier: MIT
"""Each kind of measure in the page, narrowed, beside report's figures."""

import pytest

from e2e.report.test_waits import wait
from support.analysis import own_function


def duration_of(tool, trace):
    return tool.report(trace)["trace"]["duration_ns"]


def check_views(page, tool, trace, *views):
    """A view's {0} to {4} are the times of the trace's quarters."""
    duration = duration_of(tool, trace)
    for view in views:
        page.go(view.format(*(duration * quarter // 4 for quarter in range(5))))
        page.assert_same_totals(tool, trace)


def test_waits_narrow_and_name_their_call_and_their_holder(open_page, tool, spending):
    trace = tool.record(spending, "waits", options=["--waits"])
    page = open_page(trace, "--by=wait")
    rows = {row["function"]: row for row in page.table()}
    assert rows["for_mutex"]["call"] == "pthread_mutex_lock" and not rows["for_sleep"]["held by"]
    assert rows["for_mutex"]["held by"].startswith("holds_mutex spending.c:")
    main, other = page.ids("tid")[:2]
    for view in (f"tid={main}", f"tid={other}", "begin={1}&end={2}", f"end={{3}}&tid={main}"):
        check_views(page, tool, trace, view)
        totals = tool.report(trace, *page.options())["totals"]
        assert sum(row["waits"] for row in page.table()) == totals["waits"] > 0
        held = {row["function"] for row in page.table() if row.get("held by")}
        stacks = tool.report(trace, *page.options())["stacks"]
        assert held == {own_function(row["frames"]) for row in stacks if row.get("held_by")}


def test_unattributed_and_unended_waits_count_as_in_report(open_page, tool, build):
    hidden = build("time/hidden_waits.c", libs=("-llttng-ust", "-ldl"))
    ways = "start_stuck_thread start_loop directly end_loop in_fgets"
    trace = tool.record(hidden, *ways.split(), options=["--waits", "-e", "app:*"])
    assert tool.report(trace)["totals"]["unreturned_waits"]
    assert tool.folded(trace, "wait")["[unattributed]"]
    page = open_page(trace, "--by=wait")
    views = ["begin={1}", "end={3}", f"tid={page.ids('tid')[-1]}&begin={{2}}"]
    check_views(page, tool, trace, *views, "from=app:loop_start&to=app:loop_end")


def test_the_waits_of_an_idle_pool_count_only_for_a_chosen_thread(open_page, writer):
    writer.event("app:first", time=0)
    for tid in (101, 102, 103):
        wait(writer, "worker", "pthread_cond_wait", 900, time=1000, tid=tid)
    wait(writer, "alone", "read", 700, time=1000)
    page = open_page(writer.save(), "--by=wait")
    for view, expected in (("pid=100", 700), ("end=500", 200), ("tid=101&end=500", 400)):
        page.go(view)
        assert page.totals()["wait"] == expected


def test_estimates_keep_their_errors_and_a_rate_is_never_0_for_unknown(open_page, tool, build):
    serving = build("report/serving.c", libs=("-ldl",))
    trace = tool.record(serving, 1100, options=("--sample=16K",), status=128 + 9)
    page, half = open_page(trace, "--by=growth"), duration_of(tool, trace) // 2
    assert "an hour" in page.find("button[name=growth]").text
    assert page.texts("#sites td:nth-child(3)")[0].endswith(" an hour")
    for measure in ("allocations", "bytes", "peak", "live"):
        page.go(f"by={measure}&begin={half // 2}&end={half}&group=function")
        answer = tool.report(trace, *page.options(), "--group-by=function")
        error = page.find("[aria-pressed=true] [data-error]").get_dom_attribute("data-error")
        assert page.totals()[measure] == answer["value"]
        assert int(error) == pytest.approx(answer["error"], rel=0.001, abs=1)
        shown = {row["function"]: row["+/-"] for row in page.table() if row[measure]}
        errors = {group["name"]: group["error"] for group in answer["groups"] if group["value"]}
        assert any(shown.values()) and shown == pytest.approx(errors, abs=1)

    page.go("by=growth")
    page.frame("main").click()
    page.type_over("#typed-end", f"{half}ns")
    assert page.find("button[name=growth] b").text == "unknown"
    for place in ("#warnings", "#flame-note", "#calls-total", "#sites-note"):
        assert "cannot narrow" in page.find(place).text
    assert "0 B" not in page.find("#calls").text and "growth" not in page.table()[0]


def test_a_search_under_peak_gives_both_peaks(open_page, tool, writer):
    writer.malloc(700, 0x10, "early main")
    writer.free(0x10)
    writer.malloc(100, 0x20, "early main")
    writer.malloc(900, 0x30, "late main")
    writer.free(0)
    trace = writer.save()
    page = open_page(trace, "--by=peak")
    page.find("#search").send_keys("early")
    own = tool.report(trace, "--by=peak", "--focus=early")["value"]
    assert page.find("#matched").text == (
        f"Matched 100 B (10.0%) at this peak; their own peak, which --focus gives, is {own} B"
    )
    assert own == 700 and "[100] held the most" in page.find("#peak-note").text


def test_mappings(open_page, tool, build):
    arenas = build("report/arenas.c")
    trace = tool.record("sh", "-c", '"$0" threads; "$0" threads', arenas, options=["--mmap"])
    page = open_page(trace, "--by=mapped")
    assert page.find("#timeline-title").text.lower() == "mapped over time"
    first, second = page.ids("pid")[-2:]
    check_views(page, tool, trace, f"pid={first}", f"pid={second}", f"tid={second}", "end={3}")


def test_custom_heaps(open_page, tool, build, product):
    flags = ("-O2", f"-I{product.prefix}/include")
    libs = (product.provider, f"-Wl,-rpath,{product.lib}")
    trace = tool.record(build("report/pools.c", flags=flags, libs=libs))
    page = open_page(trace, "--by=leaks")
    assert (page.table()[0]["heap"], page.table()[0]["leaks"]) == ("pool", 50)
    heaps = [name.partition(" ")[2] for name in page.texts("#legend span") if " RSS" not in name]
    assert heaps == ["", "arena", "pool"]
    check_views(page, tool, trace, f"tid={page.ids('tid')[0]}", "begin={2}", "end={3}")


def test_lost_blocks(open_page, tool, build):
    trace = tool.record(build("report/heap_cases.c"), options=["--reachability"])
    page = open_page(trace, "--by=lost")
    assert page.totals()["lost"] == tool.report(trace, "--by=lost")["value"] > 0
    check_views(page, tool, trace, f"tid={page.ids('tid')[0]}", "begin={1}", "end={2}")


def test_calls_that_are_read_in_batches(open_page, tool, build):
    """The trace is long enough for the slices to be made on a second thread."""
    trace = tool.record(build("report/churn.c"), 60000)
    page, duration = open_page(trace), duration_of(tool, trace)
    for grouping in ("size", "lifetime"):
        page.go(f"by=bytes&group={grouping}&begin={duration // 3}&end={duration * 4 // 5}")
        groups = tool.report(trace, *page.options(), "--group-by", grouping)["groups"]
        shown = {row[grouping]: row["bytes"] for row in page.table() if row["bytes"]}
        assert shown and shown == {each["name"]: each["value"] for each in groups if each["value"]}
    page.assert_same_totals(tool, trace)


def test_a_measure_that_was_not_recorded_is_not_0(open_page, heap_trace):
    page = open_page(heap_trace, "--by=wait")
    assert page.find("button[name=wait] b").text == "unknown"
    assert "--waits" in page.find("#warnings").text
