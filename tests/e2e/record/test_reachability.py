# SPDX-License-Identifier: MIT
"""record --reachability and --free-stacks, and what report makes of them."""

import json
import re
import subprocess

import pytest

from e2e.record.test_every_allocation import ALLOCATORS, MIMALLOC
from support.recording import BOTH_WAYS

LOST = {
    "simple": 1001,
    "last_before_top": 100008,
    "tree": 1002 + 24 + 100 + 32,
    "ring": 16 + 2 * 1003,
    "fan": 8000 + 8000,
    "stale": 2 * 1004,
    "huge": (1 << 28) + 1005,
    "traced": 1006,
    "before_data": 1011,
    "after_data": 1012,
    # Before any thread starts: tcmalloc calls sbrk too, and that is not thread-safe.
    "in_break": 0,
    "running": 1007,
    # Before a thread ends: the next one inherits its result, which may lead to a new block.
    "stained": 1010,
    "ended": 2 * 1008,
    "forked": 1009,
    "in_data": 0,
    "in_slack": 0,
    "in_mappings": 0,
    "in_vector_register": 0,
}
FLAGS = ("-O1", "-fno-builtin", "-Wl,-z,now")


@pytest.fixture(scope="session")
def program(build):
    return build.traced("record/reachability.c", flags=FLAGS)


@pytest.fixture(scope="session")
def bare_program(build):
    """For endings that lttng-ust's threads would change, with or without us."""
    return build.untraced("record/reachability.c", flags=FLAGS)


def report(tool, *options, by="lost"):
    return json.loads(tool.run("report", tool.trace, "-f", "json", "--by", by, *options).stdout)


def with_allocator(allocator):
    return ["sh", "-c", f'LD_PRELOAD="{allocator}:$LD_PRELOAD" exec "$@"', "sh"]


def by_case(answer):
    return {row["frames"][-2]["function"]: row["value"] for row in answer["stacks"]}


def gate(tool, *options, status):
    return tool.run("report", tool.trace, "--by=lost", "--fail-above=0", *options, status=status)


@pytest.mark.parametrize("case", LOST)
def test_each_case_alone(tool, program, case):
    recording = tool.record("--reachability", program, case)
    assert recording.result.stdout == "buffered"
    answer = report(tool)
    assert answer["value"] == LOST[case] and answer["sure"]
    assert report(tool, by="leaks")["value"] > 0
    gate(tool, status=int(LOST[case] > 0))


@BOTH_WAYS
@pytest.mark.parametrize("allocator", ALLOCATORS)
def test_all_at_once_with_each_allocator(tool, program, allocator, packing):
    # Once in some 700 runs, a number falls into a huge block at mimalloc's low addresses.
    left_out = ["forked", "huge"] if allocator == MIMALLOC else ["forked"]
    cases = [case for case in LOST if case not in left_out]
    tool.record("--reachability", *packing, *with_allocator(allocator), program, *cases)
    assert report(tool)["value"] == sum(LOST[case] for case in cases)


@pytest.mark.parametrize("case, lost", [("on_gigabyte", 4096), ("in_jemallocs_tls", 1 << 20)])
def test_jemallocs_thread_state_keeps_no_block(tool, program, case, lost):
    tool.record("--reachability", *with_allocator("libjemalloc.so.2"), program, case)
    assert report(tool)["value"] == lost


def test_the_ids_of_stacks_keep_no_block(tool, bare_program):
    tool.record("--reachability", bare_program, "in_table_of_stacks")
    assert report(tool)["value"] == 1013


def test_valgrind_agrees(tool, program):
    cases = ["simple", "tree", "ring", "fan", "stale"]
    command = ["valgrind", "--leak-check=summary", program, *cases]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    theirs = {
        kind: int(amount.replace(",", ""))
        for kind, amount in re.findall(r"(\w+) lost: ([\d,]+) bytes", text)
    }
    tool.record("--reachability", program, *cases)
    assert report(tool)["value"] == theirs["definitely"] + theirs["indirectly"]


@pytest.mark.parametrize(
    "ending", ["by_exit", "by__exit", "by_quick_exit", "by_daemon", "main_leaves", "on_fiber"]
)
@pytest.mark.parametrize("threads", [[], ["ended"]], ids=["alone", "threads"])
def test_every_way_to_end(tool, bare_program, ending, threads):
    tool.record("--reachability", bare_program, "simple", *threads, ending)
    answer = report(tool)
    assert answer["value"] == LOST["simple"] + len(threads) * LOST["ended"] and answer["sure"]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("arguments", [[], ["exit"]], ids=["return", "exit"])
def test_frames_that_have_ended_keep_nothing(tool, build, level, arguments):
    tool.record("--reachability", build("record/forgetful.c", flags=(level,)), *arguments)
    assert report(tool)["value"] == 1001


def test_a_process_that_may_not_ask_about_its_pages(tool, program):
    cases = ["undumpable", "simple", "in_data", "running"]
    tool.record("--reachability", program, *cases, as_ordinary_user=True)
    assert report(tool)["value"] == LOST["simple"] + LOST["running"]


def test_a_directly_lost_block_is_charged_with_what_hangs_from_it(tool, program):
    tool.record("--reachability", program, "tree", "ring", "in_data")
    answer = report(tool)
    assert by_case(answer) == {"tree": LOST["tree"], "ring": LOST["ring"]}
    assert [row["count"] for row in answer["stacks"]] == [3, 4]
    assert answer["totals"]["lost_directly"] == 1002 + 1003
    assert report(tool, "--focus=tree")["value"] == LOST["tree"]
    assert "Lost         3180 B in 7 blocks, 2005 B of it directly" in gate(tool, status=1).stdout


@pytest.mark.parametrize(
    "pattern, options, left",
    [
        ("tree", [], 1001),
        ("leaf", [], 1001 + 1002 + 24),
        ("leaf", ["--ignore=leaf"], 1001 + 1002 + 24),
    ],
)
def test_what_hangs_from_a_suppressed_block_is_suppressed(tool, program, pattern, options, left):
    tool.record("--reachability", program, "simple", "tree")
    (tool.directory / "known").write_text(f"leak:^{pattern}$\n")
    assert report(tool, "--suppressions=known", *options)["value"] == left


def test_by_request_and_by_size(tool, program):
    cases = ["open_request", "simple", "open_request", "tree", "open_request", "in_data"]
    tool.record("--reachability", program, *cases)
    worst = report(tool, "--between", "test:mark", "test:mark", "--each")["each"]["worst"]
    assert [each["value"] for each in worst] == [LOST["tree"], 1001, 0]
    assert by_case(worst[0]) == {"tree": LOST["tree"]}
    groups = report(tool, "--group-by=size")["groups"]
    assert {(g["max"], g["value"]) for g in groups if g["value"]} == {(1024, LOST["tree"] + 1001)}


@pytest.mark.parametrize(
    "case, status, cause", [("by_kill", 137, "was killed"), ("filtered", 0, "seccomp filter")]
)
def test_a_process_that_was_not_scanned_makes_the_answer_unsure(
    tool, bare_program, case, status, cause
):
    tool.record("--reachability", bare_program, "simple", case, status=status)
    result = gate(tool, status=2)
    assert cause in result.stderr and "not all was scanned" in result.stdout


def test_a_trace_without_a_scan_names_the_flag(tool, program):
    recording = tool.record(program, "simple")
    assert "Record with --reachability" in gate(tool, status=2).stderr
    assert "lost" not in report(tool, by="leaks")["totals"]
    assert "lttng_ust_callstack_scan" not in recording.providers


def test_babeltrace2_shows_the_lost_blocks(tool, program):
    recording = tool.record("--reachability", program, "simple", "in_data")
    words = [w for e in recording.named("lttng_ust_callstack_scan:lost") for w in e["blocks"]]
    assert recording.allocation(1001)["ptr"] in words
    assert not {event["ptr"] for event in recording.allocations(2000)} & set(words)


@pytest.mark.parametrize("other", ["--snapshot", "--print-script"])
def test_what_cannot_go_with_a_scan(tool, other):
    result = tool.run("record", "--reachability", other, "true", status=125)
    assert f"--reachability cannot go with {other}" in result.stderr


@BOTH_WAYS
def test_where_each_sites_blocks_are_freed(tool, program, packing):
    tool.record("--free-stacks", *packing, program, "freeing")
    (row,) = report(tool, "--focus=freeing", by="bytes")["stacks"]
    freed = [(f["frames"][0]["function"], f["count"], f["bytes"]) for f in row["freed_by"]]
    assert freed == [("free_early", 7, 21000), ("freeing", 2, 6000)]
    text = tool.run("report", tool.trace, "--by=leaks").stdout
    assert re.search(r"\n    7 freed by free_early .*\n    2 freed by freeing ", text)


def test_frees_have_no_stack_unless_asked(tool, program):
    tool.record(program, "freeing")
    assert "freed_by" not in report(tool, "--focus=freeing", by="bytes")["stacks"][0]
