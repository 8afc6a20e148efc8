# SPDX-License-Identifier: MIT
"""The HTML report, in Chromium."""

import random

import pytest

from support.ctf import TraceWriter


def test_the_flame_graph_switches_measure_zooms_and_searches(open_page, heap_trace):
    page = open_page(heap_trace)
    assert page.widths()["temporaries"] == pytest.approx(100 / 117, abs=0.002)
    page.find("button[name=peak]").click()
    assert page.widths()["part_of_peak"] == pytest.approx(60000 / 80077, abs=0.002)
    assert "temporaries" not in page.widths()
    assert page.hover(page.frame("part_of_peak")).endswith(
        "58.6 KiB (74.9%) in 2 blocks\nExactly 60,000 B"
    )

    page.frame("part_of_peak").click()
    assert page.widths()["part_of_peak"] == pytest.approx(1, abs=0.002)
    assert list(page.widths(".caller")) == ["all", "main", "peak"]
    page.find("#reset").click()
    assert page.widths(".caller") == {}

    page.find("#search").send_keys("PART_")
    assert list(page.widths(".match")) == ["part_of_peak"]
    assert page.find("#matched").text.startswith("Matched 58.6 KiB (74.9%) at this peak")
    assert page.texts("#sites td:first-child") == ["part_of_peak"]
    page.find("#exact").click()
    assert "60,000 B" in page.texts("#sites td") and "80,077 B" in page.texts("#measures b")


def test_the_table_of_call_sites_sorts(open_page, heap_trace):
    page = open_page(heap_trace, "--by=leaks")
    assert page.texts("#sites td:first-child")[:2] == ["leak_three", "leak_after_failed_realloc"]
    assert page.texts("#sites td:nth-child(2)")[0].startswith("heap_cases.c:")
    page.sort_by("bytes")
    assert page.texts("#sites td:first-child")[:2] == ["large_but_later", "part_of_peak"]
    page.sort_by("bytes")
    assert page.texts("#sites td:first-child")[-1] == "large_but_later"


def test_the_heap_over_time_carries_the_tracepoints(open_page, writer):
    writer.malloc(2048, 0x10, time=0)
    writer.event("app:halfway", time=500, turn=7)
    writer.free(0x10, time=750)
    writer.malloc(512, 0x10, time=1000)
    page = open_page(writer.save())
    heap, mark = page.find("path.heap").rect, page.find("path.mark").rect
    assert mark["x"] + mark["width"] / 2 == pytest.approx(heap["x"] + heap["width"] / 2, abs=3)
    assert {"app:halfway", "2 KiB"} <= set(page.texts("#timeline text"))
    assert page.hover(page.find("path.heap")).split("\n")[1:] == [
        "[100]: 2 KiB",
        "app:halfway at 500 ns, thread [100]: turn = 7",
    ]


def test_a_comparison_shows_changes(open_page, version_traces):
    page = open_page(version_traces[1], "--diff", version_traces[0], "--by=bytes")
    assert page.hover(page.frame("growing")).endswith("100 B before, 500 B after (+400 B)")
    assert page.texts("#sites td:first-child")[:2] == ["growing", "removed"]


def test_a_fixed_leak_comes_first_in_a_comparison(open_page, workdir):
    before, after = TraceWriter(workdir / "before"), TraceWriter(workdir / "after")
    for writer in (before, after):
        writer.malloc(5000, 0x10, "fixed main")
        writer.malloc(7, 0x20, "steady main")
        writer.free(0x20)
    after.free(0x10)
    page = open_page(after.save(), "--diff", before.save(), "--by=leaks")
    first = page.table()[0]
    assert [first[key] for key in ("function", "before", "after")] == ["fixed", 5000, 0]
    assert page.widths()["fixed"] == pytest.approx(1, abs=0.002)
    page.frame("fixed").click()
    assert "4.88 KiB before, 0 B after" in page.find("#calls-total").text
    assert [(row["leaks"], row["blocks"]) for row in page.table("#callers")] == [(-5000, -1)]


def test_a_search_for_a_caller_lists_the_call_sites_under_it(open_page, tool, heap_trace):
    page = open_page(heap_trace, "--by=bytes")
    page.go("search=main&group=function")
    groups = tool.report(heap_trace, "--by=bytes", "--focus=main", "--group-by=function")["groups"]
    shown = {row["function"]: row["bytes"] for row in page.table() if row["bytes"]}
    assert len(shown) > 3 and shown == {group["name"]: group["value"] for group in groups}


def test_a_function_without_lines_is_one_row(open_page, tool, build):
    page = open_page(tool.record(build("report/churn.c", flags=("-O2", "-g0")), 300))
    page.find("#sites td button").click()
    assert page.find("#calls-title").text == "descend"
    assert sorted(row["function"] for row in page.table("#callers")) == ["descend", "main"]
    assert len(page.table("#lines")) == len(page.table("#callees")) == 1


def test_long_template_names_are_as_short_as_in_the_text(open_page, tool, writer):
    writer.malloc(1, 0x10, "_ZN4text4keepISt3mapISsSt6vectorISsSaISsEEEEEvv main")
    trace = writer.save()
    page = open_page(trace)
    assert "text::keep<...>" in tool.run("report", trace).stdout
    assert page.texts("#sites td:first-child") == ["text::keep<...>"]
    assert page.hover(page.frame("text::keep<...>")).startswith("text::keep<std::map<")


def test_odd_names_stay_text(open_page, odd_trace, browser):
    page = open_page(odd_trace)
    names = page.texts(".frame")
    assert "</script><script>document.title='broken'</script><!--" in names
    assert "<img src=x onerror=\"document.title='broken'\">" in page.texts("td")
    assert "std::vector<int, std::allocator<int> >::push_back" in names
    assert "broken" not in browser.title and page.texts("img") == []
    assert len(page.texts("script")) == 2


def test_a_huge_trace_gives_a_small_page_that_says_what_it_left_out(open_page, writer):
    chance = random.Random(3)
    for number in range(1, 12001):
        names = [f"f{chance.randrange(10**digits)}" for digits in (7, 6, 5, 1)]
        stack = " ".join([names[0] + 60 * "%3c%22x", *names[1:]])
        writer.malloc(chance.randrange(1, 10**6), number, stack, pid=100 + number % 20)
        writer.event(f"app:event{number % 40}", stack, text=f"{number}" + 200 * "<")
    writer.free(0)
    page = open_page(writer.save())
    assert page.path.stat().st_size < 10_000_000
    for note in ("#flame-note", "#timeline-note"):
        assert "Left out: " in page.find(note).text
    assert "[left out] stands for" in page.find("#sites-note").text
    page.find("#search").send_keys("f1")
    assert page.find("#matched").text.startswith("Matched between ")
    assert "14 smaller heaps" in page.find("#timeline-note").text
    assert len(page.texts("body *")) < 5000, "the elements on the page are what keeps it responsive"


def test_an_empty_selection_gives_a_page_with_its_warning(open_page, heap_trace):
    page = open_page(heap_trace, "--event=nothing")
    assert "No event matches --event" in page.find("#warnings").text
    assert "nothing to show" in page.find("#flame-note").text


def test_a_search_gives_the_share_that_focus_gives(open_page, tool, writer):
    """The function is deep in many stacks, each too small to draw."""
    chance = random.Random(5)
    for address in range(1, 8001):
        names = [f"f{chance.randrange(60)}_" for _ in range(6)]
        writer.malloc(1, address, " ".join(["wanted"] * (chance.random() < 0.4) + names))
    writer.free(0)
    page = open_page(writer.save())
    for name in ("wanted", "f7_"):
        expected = tool.report(writer.path, "--focus", name)["value"]
        page.find("#search").clear()
        page.find("#search").send_keys(name)
        assert page.find("#matched").text == f"Matched {expected:,} ({expected / 80:.1f}%)"


def test_a_file_matches_in_the_graph_as_in_the_table(open_page, heap_trace):
    page = open_page(heap_trace, "--by=leaks")
    page.find("#search").send_keys("heap_cases.c")
    assert set(page.widths(".match")) == {"main", "leak_three", "leak_after_failed_realloc"}
    assert page.find("#matched").text.endswith("(100.0%)") and "leak_three" in page.texts("td")


def test_one_name_in_two_modules_is_two_rows(open_page, tool, build):
    twins = [build("report/under.c", flags=(flag,), name=flag[1:]) for flag in ("-O1", "-O2")]
    page = open_page(tool.record("sh", "-c", '"$0"; "$1"', *twins), "--focus=chosen")
    assert page.texts("#sites td:first-child") == ["chosen", "chosen"]
    assert sorted(text.split()[-1] for text in page.texts("#sites td:nth-child(2)")) == ["O1", "O2"]


def test_the_page_says_what_it_shows(open_page, heap_trace):
    page = open_page(heap_trace, "--by=events")
    assert page.find("#program").text == "heap_cases" and not page.find("#selection").is_displayed()
    for note in ("#flame-note", "#sites-note"):
        assert "[no stack] stands for" in page.find(note).text
    page = open_page(heap_trace, "--focus", "leak_*", "--heap=malloc", "--top=3")
    assert page.find("#selection code").text == "--focus 'leak_*' --heap malloc"


def test_a_process_that_has_ended_is_not_listed(open_page, writer):
    for pid in (100, 200, 300):
        writer.malloc(pid, 0x10, pid=pid, time=0)
    writer.event("lttng_ust_callstack:end", pid=200, time=100, by_exec=0)
    writer.free(0x10, pid=300, time=1000)
    page = open_page(writer.save())
    listed = page.hover(page.find("path.heap")).split("\n")[1:]
    assert listed == ["[300]: 300 B", "[100]: 100 B when last seen"]


def test_resetting_the_zoom_brings_the_top_into_view(open_page, writer, browser):
    writer.malloc(5, 0x10, " ".join(f"f{depth}" for depth in range(100)))
    writer.free(0)
    page = open_page(writer.save())
    page.frame("f3").click()
    assert page.find("#flame-scroll").get_property("scrollTop") > 1000
    page.find("#reset").click()
    assert page.find("#flame-scroll").get_property("scrollTop") == 0


CONTRASTS = """
const luminance = (color) => color.match(/[\\d.]+/g).slice(0, 3).map((value) => value / 255)
  .map((value) => value < 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
  .reduce((sum, value, i) => sum + value * [0.2126, 0.7152, 0.0722][i], 0.05);
const behind = (e) => getComputedStyle(e).backgroundColor.startsWith("rgba")
  ? behind(e.parentNode) : getComputedStyle(e).backgroundColor;
return [...document.querySelectorAll("body :not(script)")]
  .filter((e) => e.firstChild?.data?.trim() && e.getClientRects().length).map((e) => {
    const style = getComputedStyle(e);
    const ratio = luminance(e.tagName === "text" ? style.fill : style.color) / luminance(behind(e));
    return [style.opacity < 1 ? 1 : Math.max(ratio, 1 / ratio), e.textContent];
  });"""


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_all_text_has_the_contrast_that_wcag_asks(open_page, heap_trace, browser, scheme):
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    page = open_page(heap_trace, "--by=peak", "--ignore=none")
    contrasts = browser.execute_script(CONTRASTS)
    page.frame("part_of_peak").click()
    contrasts += browser.execute_script(CONTRASTS)
    assert len(contrasts) > 100 and min(contrasts)[0] >= 4.5, min(contrasts)
