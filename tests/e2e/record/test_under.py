# SPDX-License-Identifier: MIT
"""--under and --under-library."""

import pytest


@pytest.fixture(scope="module")
def parser(build):
    return build("record/parser.cpp")


def sizes_with_stacks(recording):
    return [each["size"] for each in recording.events if each.resolved]


@pytest.mark.parametrize(
    "functions, sizes",
    [
        (["Parser::parse"], [4002, 4003]),
        (["Parser::parse(char const*) const"], [4003]),
        (["parse"], [4006]),
        (["Parser::Parser", "Queue::push"], [4001, 4005]),
        (["Queue<int>::push"], [4005]),
        (["leak"], list(range(4001, 4009))),
    ],
)
def test_whole_names_as_people_write_them(tool, parser, functions, sizes):
    recording = tool.record(*(f"--under={each}" for each in functions), "--", parser)
    assert sizes_with_stacks(recording) == sizes
    assert "warning" not in recording.result.stderr


def test_a_cpp_name_is_found_in_a_program_that_a_script_starts(tool, parser):
    recording = tool.record("--under", "Parser::parse", "--", "sh", "-c", parser)
    assert sizes_with_stacks(recording) == [4002, 4003]


def test_blocks_released_elsewhere_are_no_leaks(tool, parser):
    recording = tool.record("--under", "lend", "--filter", "size != 4008", "--", parser)
    assert sizes_with_stacks(recording) == [4009, 4010, 4011]
    assert recording.leaked_sizes(4000, 5000) == [4011]


def test_an_inlined_function_gets_a_warning(tool, parser):
    recording = tool.record("--under", "inlined", "--", parser)
    assert "no symbol for 'inlined'" in recording.result.stderr
    assert "the trace is empty" in recording.result.stderr
    assert not sizes_with_stacks(recording)


@pytest.mark.parametrize("name", ["sqlite3", "libsqlite3", "libsqlite3.so.0"])
def test_library(tool, build, name):
    program = build("record/sqlite_user.c", libs=["-l:libsqlite3.so.0"], name="sqlite3")
    command = ("--stacks=modules", "--", program)
    everything = tool.record(*command).events
    wanted = ("libsqlite3.so", "sqlite3+") if name == "sqlite3" else ("libsqlite3.so",)
    expected = [
        each["size"]
        for each in everything
        if each.resolved and any(frame.startswith(wanted) for frame in each.resolved.frames)
    ]
    recording = tool.record("--force", "--under-library", name, *command)
    assert sizes_with_stacks(recording) == expected and len(expected) > 50
    assert "warning" not in recording.result.stderr


def test_part_of_a_librarys_name_is_not_enough(tool):
    recording = tool.record("--under-library", "libsqlite", "sqlite3", ":memory:", "select 1")
    assert "does not start with a library named 'libsqlite'" in recording.result.stderr
    assert not sizes_with_stacks(recording)
