# SPDX-License-Identifier: MIT
"""The page as a tool. Whatever is chosen in it, its numbers are report's."""

import json
import random
from collections import Counter
from urllib.parse import urlencode

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

FUNCTIONS = ["parse", "store", "render", "copy", "grow"]
THREADS = [(100, 100), (100, 101), (200, 200)]
MARKS = ["app:start", "app:end", "app:tick"]


def write_service(writer, seed, steps=600):
    chance, live = random.Random(seed), {100: [], 200: []}
    for step in range(1, steps):
        pid, tid = chance.choice(THREADS)
        where = {"pid": pid, "tid": tid, "time": step * 1000 + chance.choice([0, 0, 337])}
        stack = " ".join([*chance.choices(FUNCTIONS, k=chance.randrange(1, 5)), "main"])
        size, draw = chance.randrange(1, 1 << chance.randrange(1, 14)), chance.random()
        if draw < 0.1:
            writer.event(chance.choice(MARKS), stack, step=step, **where)
        elif draw < 0.55 or not live[pid]:
            live[pid].append(step * 16)
            writer.malloc(size, step * 16, stack, **where)
        elif draw < 0.65:
            live[pid].append(step * 16)
            writer.realloc(live[pid].pop(0), size, step * 16, stack, **where)
        else:
            writer.free(live[pid].pop(chance.randrange(len(live[pid]))), **where)
    return writer.save()


def draw_view(chance):
    begin, end = sorted(chance.sample(range(600000), 2))
    pid, tid = chance.choice(THREADS)
    parts = [{"begin": begin}, {"end": end}, {"pid": pid}, {"tid": tid}]
    parts.append({"from": chance.choice(MARKS), "to": chance.choice(MARKS)})
    return {
        key: value
        for part in chance.sample(parts, chance.randrange(1, 4))
        for key, value in part.items()
    }


def report(tool, trace, *options):
    return json.loads(tool.run("report", trace, "-f", "json", *options).stdout)


def assert_same_groups(page, answer, grouping):
    shown = Counter()
    for row in page.table():
        shown[row[grouping]] += row[answer["measure"]]
    expected = Counter()
    for group in answer["groups"]:
        expected[group["name"]] += group["value"]
    assert +shown == +expected


@pytest.mark.parametrize("seed", range(2))
def test_every_number_is_reports(open_page, tool, writer, seed):
    trace, chance = write_service(writer, seed), random.Random(seed)
    page = open_page(trace)
    for grouping in ["function", "thread", "process", "size", "lifetime", "event"] * 2:
        measure = chance.choice(["bytes", "peak", "leaks", "temporary", "events"])
        measure = "bytes" if grouping in ("size", "lifetime") else measure
        name = chance.choice(FUNCTIONS)
        page.go(urlencode({**draw_view(chance), "by": measure, "group": grouping}))
        answer = report(tool, trace, *page.options(), "--group-by", grouping)
        assert len(page.totals()) >= 5
        page.assert_same_totals(tool, trace)
        assert_same_groups(page, answer, grouping)
        if grouping == "function" and answer["value"]:
            functions = {f["function"]: f for f in answer["functions"]}
            for view, key in (("up", "self"), ("down", "total")):
                page.find(f"button[name={view}]").click()
                amounts = page.browser.execute_script(
                    "return [...document.querySelectorAll('.frame')].map(({ node }) => node)"
                    ".filter((box) => box.depth === 1).map((box) => [box.name, box.amount])"
                )
                assert amounts and all(functions[name][key] == n for name, n in amounts)
            page.find("#search").send_keys(name)
            share = functions.get(name, {"total": 0})["total"] / answer["value"]
            assert f"({share:.1%})" in page.find("#matched").text


def test_times_in_functions_and_locks_narrow_too(open_page, tool, waits_trace):
    page = open_page(waits_trace, "--by=time")
    duration = report(tool, waits_trace)["trace"]["duration_ns"]
    for low, high in ((0.2, 0.5), (0.4, 0.9)):
        page.go(f"begin={int(low * duration)}&end={int(high * duration)}")
        totals = report(tool, waits_trace, *page.options())["totals"]
        assert totals["time"] > 0
        for name, value in page.totals().items():
            assert value == totals[name.replace("-", "_")]


def test_what_is_live_while_processes_come_and_go(open_page, tool, build):
    trace = tool.record("sh", "-c", '"$0"; "$0"; exec "$0"', build("report/heap_cases.c"))
    page, duration = open_page(trace), report(tool, trace)["trace"]["duration_ns"]
    for eighths in range(2, 9):
        page.go(f"by=live&end={duration * eighths // 8}")
        assert page.totals()["live"] == report(tool, trace, *page.options())["value"]


def test_from_where_memory_grew_to_the_line(open_page, tool, heap_trace):
    page = open_page(heap_trace, "--by=peak")
    assert "heap_cases.c:" in page.hover(page.frame("part_of_peak"))
    page.frame("peak").click()
    whole = report(tool, heap_trace, "--by=peak")
    total = next(f["total"] for f in whole["functions"] if f["function"] == "peak")
    assert int(page.find("#calls-total").get_attribute("data-value")) == total
    assert [(r["function"], r["peak"]) for r in page.table("#callers")] == [("main", total)]
    assert sum(row["peak"] for row in page.table("#lines")) == total
    assert page.table("#callees")[0]["function"] == "part_of_peak"
    page.find("#callees td button").click()
    (line,) = page.table("#lines")
    assert line["location"].startswith("heap_cases.c:") and line["peak"] == 60000


def test_dragging_narrows_and_back_returns(open_page, tool, writer, browser):
    trace = write_service(writer, 7)
    page = open_page(trace)
    whole = page.totals()
    ActionChains(browser, duration=0).drag_and_drop_by_offset(
        page.find("#timeline"), 200, 0
    ).perform()
    options, narrowed, link = page.options(), page.totals(), browser.current_url
    assert options[2::2] == ["--begin", "--end"] and 0 < narrowed["bytes"] < whole["bytes"] / 2
    page.assert_same_totals(tool, trace)
    browser.back()
    assert page.totals() == whole and not page.find("#narrowed").is_displayed()
    page.load(link.split("#")[1])
    assert page.totals() == narrowed


def test_a_tracepoint_selects_its_stretch(open_page, writer, browser):
    writer.malloc(1, 0x10, time=0)
    writer.event("app:start", time=400)
    writer.malloc(20, 0x20, time=500)
    writer.malloc(300, 0x30, time=550, tid=101)
    writer.event("app:end", time=600)
    writer.malloc(4000, 0x40, time=1000)
    writer.free(0, time=1000)
    page = open_page(writer.save())
    ActionChains(browser, duration=0).move_to_element(page.find("path.mark")).click().perform()
    assert page.totals()["bytes"] == 20
    page.find("#widen").click()
    assert page.totals()["bytes"] == 4321
    Select(page.find("#from")).select_by_value("app:start")
    assert page.totals()["bytes"] == 4020
    Select(page.find("#to")).select_by_value("app:end")
    assert page.totals()["bytes"] == 20


def test_by_keyboard(open_page, writer, browser):
    page = open_page(write_service(writer, 1))
    whole = page.totals()["bytes"]
    page.find("#end").send_keys(Keys.ARROW_LEFT * 20)
    assert "--end" in page.options() and page.totals()["bytes"] < whole
    page.find("#reset").find_element("xpath", "preceding-sibling::*[1]/*[2]").send_keys(Keys.TAB)
    ActionChains(browser).send_keys(Keys.DOWN, Keys.DOWN, Keys.RIGHT).perform()
    name = browser.switch_to.active_element.text
    assert name in FUNCTIONS and page.find("#flame-detail").text.startswith(name)
    ActionChains(browser).send_keys(Keys.ENTER).perform()
    assert list(page.widths(".caller")) == ["all", "main"]
    assert page.find("#calls-title").text == name
    ActionChains(browser).send_keys(Keys.ESCAPE).perform()
    assert not page.widths(".caller")


def test_a_narrow_window_shows_the_numbers_without_scrolling_sideways(
    open_page, heap_trace, browser, workdir
):
    """A frame stands in for the window, since browsers keep their windows wider than this."""
    open_page(heap_trace, "--by=leaks")
    (workdir / "phone.html").write_text(
        '<iframe src="report.html#function=9" style="width: 380px; border: 0"></iframe>'
    )
    browser.get((workdir / "phone.html").as_uri())
    browser.switch_to.frame(0)
    WebDriverWait(browser, 60, 0.01).until(lambda _: browser.find_element("css selector", "td"))
    whole, right, number = browser.execute_script(
        "const cell = document.querySelector('#sites td[data-value]');"
        "return [document.documentElement.scrollWidth, cell.getBoundingClientRect().right,"
        " cell.closest('table').tHead.rows[0].cells[cell.cellIndex].textContent]"
    )
    assert whole <= 380 and right < 360 and number == "leaks"


def test_a_link_with_nonsense_opens(open_page, heap_trace):
    page = open_page(heap_trace)
    whole = page.totals()
    page.load("by=x&begin=x&end=x&pid=x&from=x&zoom=9999.x&function=x&group=constructor&sort=x")
    assert page.totals() == whole and page.table()
    page.load("left=9e99&right=x&from=x&to=x")
    assert page.totals() == whole and page.table()
