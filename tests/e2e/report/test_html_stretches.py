# SPDX-License-Identifier: MIT
"""The page's ranking of stretches, and its timeline."""

import random

import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from support.analysis import spread
from support.ctf import TraceWriter

PAIR = ("--between", "app:start", "app:end")
REQUESTS, SLOWEST = 5000, 3333


@pytest.fixture(scope="module")
def requests(shared_tool):
    """A trace with more tracepoints than the page marks, and each request's duration and bytes."""
    writer, chance = TraceWriter(shared_tool.directory / "requests"), random.Random(1)
    time, durations = 0, []
    writer.free(0, time=0)
    for number in range(REQUESTS):
        duration = 90_000 if number == SLOWEST else chance.randrange(1000, 9000)
        thread = {"tid": 100 + number % 2}
        writer.event("app:start", time=time + 100, request=number, kind=number % 3, **thread)
        writer.malloc(number + 1, 16, f"serve{number % 3} main", time=time + 200, **thread)
        writer.free(16, time=time + 300, **thread)
        writer.event("app:end", time=time + 100 + duration, **thread)
        time += duration + 500
        durations.append(duration)
    return writer.save(), durations


def test_a_chosen_pair_is_ranked_and_its_slowest_stretch_is_kept(open_page, tool, requests):
    trace, durations = requests
    page = open_page(trace)
    Select(page.find("#from")).select_by_value("app:start")
    Select(page.find("#to")).select_by_value("app:end")
    assert page.find("#stretches-title").text == "5,000 stretches from app:start to app:end"
    (row,) = page.table("#spreads")
    assert [row["median"], row["99%"], row["maximum"]] == list(spread(durations).values())
    bins = page.browser.execute_script(
        "return [...document.querySelectorAll('#durations div')]"
        ".map(({ dataset }) => [+dataset.limit, +dataset.count])"
    )
    for (low, _), (high, count) in zip([(0, 0), *bins], bins):
        assert count == sum(low < duration <= high for duration in durations)
    assert sum(count for _, count in bins) == REQUESTS
    worst = page.table("#worst")
    assert [row["duration"] for row in worst] == sorted(durations, reverse=True)[:8]
    assert worst[0]["fields"] == f"request = {SLOWEST}, kind = 0"

    page.find("#worst td button").click()
    assert page.totals()["bytes"] == SLOWEST + 1 and page.totals()["allocations"] == 1
    page.assert_same_totals(tool, trace)
    assert page.texts("#worst [aria-current] td")[-1] == worst[0]["fields"]


def test_a_sampled_mark_selects_one_request_and_the_one_that_its_tooltip_names(open_page, requests):
    page = open_page(requests[0])
    for offset in (-301, 2, 177):
        said = page.hover(page.find("path.mark"), offset)
        page.click_at_pointer()
        number = int(said.split("request = ")[1].split(",")[0])
        assert page.totals()["bytes"] == number + 1
        page.find("#widen").click()


def test_a_page_of_stretches_has_the_table_of_each(open_page, tool, requests):
    options = (*PAIR, "--group-by=field:kind", "--by=bytes")
    page = open_page(requests[0], *options)
    each = tool.report(requests[0], *options, "--each")["each"]
    shown = [
        (row["kind"], row["runs"], row["bytes median"], row["bytes maximum"])
        for row in page.table("#kinds")
    ]
    assert shown == [
        (row["name"], row["count"], row["value"]["median"], row["value"]["max"])
        for row in each["groups"]
    ]
    assert [row["bytes"] for row in page.table("#worst")[:2]] == [REQUESTS, REQUESTS - 1]
    page.sort_by("duration", "worst")
    assert page.table("#worst")[0]["bytes"] == SLOWEST + 1
    page.find("#kinds tr:last-child td button").click()
    assert page.totals()["bytes"] == REQUESTS - 2


def test_a_page_of_ros2_has_a_row_for_each_callback(open_page, tool, build):
    node = build("report/ros2_node.cpp", flags=("-O0",), libs=("-llttng-ust", "-ldl"))
    trace = tool.record(node, options=("-e", "ros2:*", "--heap"), input="go\n")
    page, groups = open_page(trace, "--ros2"), tool.report(trace, "--ros2")["each"]["groups"]
    shown = [(r["callback"], r["runs"], r["allocations maximum"]) for r in page.table("#kinds")]
    assert len(shown) == 3 and shown == [(g["name"], g["count"], g["value"]["max"]) for g in groups]
    page.find("#kinds td button").click()
    assert page.totals()["allocations"] == groups[0]["value"]["max"]


def test_the_timeline_follows_the_thread_zooms_and_takes_a_typed_time(open_page, tool, writer):
    writer.malloc(1 << 20, 0x10, pid=200, time=0)
    for step in range(1, 11):
        writer.malloc(400, 16 * step, tid=100 + step % 2, time=step * 10**6)
        writer.event("app:tick", tid=100 + step % 2, time=step * 10**6)
    writer.free(0, time=11 * 10**6)
    trace = writer.save()
    page = open_page(trace)

    def drawn():
        marks = page.find("path.mark").get_dom_attribute("d").count("M")
        return page.texts("#timeline .amount")[-1], marks

    assert drawn() == ("1 MiB", 10)
    Select(page.find("#pid")).select_by_value("100")
    assert drawn() == ("3 KiB", 10)
    Select(page.find("#tid")).select_by_value("101")
    assert drawn() == ("1.5 KiB", 5)

    page.type_over("#typed-begin", "2.5ms")
    page.type_over("#typed-end", "0.0055")
    assert page.options()[2:6] == ["--begin", "2500000ns", "--end", "5500000ns"]
    assert page.totals()["bytes"] == 800 and not page.find("#widened").is_displayed()
    page.find("#zoom-in").click()
    times = page.texts("#timeline .time")
    assert (times[0], times[-1], drawn()[1]) == ("2.5 ms", "5.5 ms", 2)
    page.find("#zoom-none").click()
    assert drawn()[1] == 5

    for typed, advice in (("soon", "such as 1.5 or 200ms"), ("9ms", "later than To")):
        page.type_over("#typed-begin", typed)
        assert advice in page.find("#time-problem").text and page.totals()["bytes"] == 800
    page.type_over("#typed-begin", "2.512ms")
    assert page.find("#widened").is_displayed()


def test_back_undoes_one_thing_at_a_time(open_page, requests, browser):
    page = open_page(requests[0])

    def after(action):
        action()
        return browser.current_url.partition("#")[2]

    views = [
        after(lambda: page.find("#search").send_keys("ser")),
        after(lambda: page.find("button[name=bytes]").click()),
        after(lambda: page.find("#search").send_keys("ve1")),
        after(lambda: page.find("#end").send_keys(Keys.ARROW_LEFT * 5)),
    ]
    assert len(set(views)) == 4
    assert [after(browser.back) for _ in views] == [*views[-2::-1], ""]
    assert page.find("#search").get_property("value") == ""
