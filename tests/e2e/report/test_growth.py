# SPDX-License-Identifier: MIT
"""--by growth on made-up traces. The unit tests try the method on many more kinds of heap."""

import pytest

SECOND = 10**9
AN_HOUR_OF_LEAKS = 3600 * 1000


def leak(writer, numbers, step=SECOND):
    for number in numbers:
        writer.malloc(1000, 0x10000 + 16 * number, "leak main", time=number * step)


def idle(writer, seconds):
    for second in seconds:
        writer.malloc(10, 0x100, "tick main", time=second * SECOND + 1)
        writer.free(0x100)


def test_the_rate_is_within_its_error(tool, writer):
    writer.free(0, time=0)
    leak(writer, range(100))
    answer = tool.report(writer.save(), "--by=growth")
    assert answer["sure"] and 0 < answer["error"] < AN_HOUR_OF_LEAKS / 10
    assert answer["value"] == pytest.approx(AN_HOUR_OF_LEAKS, abs=answer["error"])


def test_an_undecided_rise_passes_only_a_limit_that_is_above_it(tool, writer):
    idle(writer, range(85))
    leak(writer, range(85, 100))
    trace = writer.save()
    answer = tool.report(trace, "--by=growth")
    assert (answer["value"], answer["sure"]) == (0, False)
    tool.run("report", trace, "--by=growth", "--fail-above=1M", status=2)
    tool.run("report", trace, "--by=growth", "--fail-above=10M")
    tool.run("report", trace, "--diff", trace, "--by=growth", "--fail-above=10M")


def test_a_helper_that_runs_for_a_moment_is_left_out(tool, writer):
    idle(writer, range(100))
    for number in range(100):
        writer.malloc(1000, 0x10000 + 16 * number, "helper main", pid=200)
    answer = tool.report(writer.save(), "--by=growth")
    assert (answer["value"], answer["sure"]) == (0, True)


def test_a_rise_in_less_than_a_second_is_undecided(tool, writer):
    writer.free(0, time=0)
    leak(writer, range(100), step=SECOND // 1000)
    answer = tool.report(writer.save(), "--by=growth")
    assert (answer["value"], answer["sure"]) == (0, False)
