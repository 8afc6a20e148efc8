# SPDX-License-Identifier: MIT
"""What each option records."""

import re

import pytest

from support.recording import BOTH_WAYS, Recording

STEPS = ("leak=3001", "mark", "map", "lock")
HEAP = "lttng_ust_libc"


@BOTH_WAYS
@pytest.mark.parametrize("as_ordinary_user", [False, True])
def test_the_default_is_the_heap_and_the_programs_tracepoints(
    tool, work, as_ordinary_user, packing
):
    recording = tool.record(*packing, work, *STEPS, "churn=5", as_ordinary_user=as_ordinary_user)
    assert recording.providers == {HEAP, "test"}
    block, (mark,) = recording.allocation(3001), recording.named("test:mark")
    assert recording.functions(block, 2) == ["leak", "main"]
    assert recording.functions(mark, 2) == ["mark", "main"]
    assert (block["procname"], block["vtid"]) == ("work", block["vpid"])
    assert "_app_callstack_id" in (block if packing else mark).fields
    assert len(recording.allocations(29)) == 5 and recording.leaked_sizes(3000, 4000) == [3001]
    trace = re.escape(str(tool.trace))
    assert re.fullmatch(
        rf"lttng-callstack: [\d.]+ KiB of events, none lost, in {trace}\. "
        rf"Next: lttng-callstack report {trace}\n",
        recording.result.stderr,
    )
    owner = (tool.directory / ".local").stat().st_uid
    assert {path.stat().st_uid for path in tool.trace.rglob("*")} == {owner}


@pytest.mark.parametrize(
    "options, providers",
    [
        (["--heap"], {HEAP}),
        (["--locks"], {"lttng_ust_pthread"}),
        (["--mmap"], {"lttng_ust_callstack_mmap"}),
        (["-e", "*"], {"test"}),
        (["-e", "absent:*,test:m*", "--locks"], {"test", "lttng_ust_pthread"}),
        (["-e", "lttng_ust_libc:malloc"], {HEAP}),
    ],
)
def test_options_choose_instead(tool, work, options, providers):
    assert tool.record(*options, "--", work, *STEPS).providers == providers


def test_no_event_is_recorded_twice(tool, work):
    options = ("--heap", "-e", "*", "-e", "lttng_ust_*", "-e", "lttng_ust_libc:free", "-e", "*:*")
    recording = tool.record(*options, "--", work, "mark", "leak=3001", "aligned")
    assert len(recording.named("test:mark")) == len(recording.allocations(3001)) == 1
    block = recording.allocation(7001)
    frees = [each for each in recording.named(f"{HEAP}:free") if each.time > block.time]
    assert [each["ptr"] for each in frees[:2]].count(block["ptr"]) == 1


def test_a_free_asked_for_by_name_has_its_stack(tool, work):
    recording = tool.record("-e", "lttng_ust_libc:*", "--stacks=names", work, "aligned")
    block = recording.allocation(7001)
    free = next(each for each in recording.named(f"{HEAP}:free") if each.time > block.time)
    assert free.resolved.frames[:2] == ["aligned", "main"]


def test_everything_at_once_from_threads(tool, work):
    recording = tool.record("--heap", "--locks", "--mmap", "--stacks=names", work, "threads=50")
    tops = [(each.name, each.resolved.frames[0]) for each in recording.events if each.resolved]
    assert tops.count((f"{HEAP}:malloc", "churn")) == 200
    assert tops.count(("lttng_ust_pthread:pthread_mutex_lock_acq", "lock")) == 4
    assert tops.count(("lttng_ust_callstack_mmap:mremap", "map")) == 4


def test_mappings(tool, work):
    recording = tool.record("--mmap", "--", work, "map")
    mapped, moved, unmapped, account = recording.events
    assert account["growth"] >= 3 << 20
    assert (mapped["length"], mapped["prot"], mapped["fd"]) == (1 << 20, 1, -1)
    assert (moved["old_addr"], moved["new_length"]) == (mapped["ptr"], 3 << 20)
    assert (unmapped["addr"], unmapped["length"], unmapped["result"]) == (moved["ptr"], 3 << 20, 0)
    assert [recording.functions(each, 2) for each in recording.events[:3]] == [["map", "main"]] * 3


def test_functions(tool, build):
    program = build("record/plain.c", flags=("-O0", "-finstrument-functions"))
    recording = tool.record("--functions", "--stacks=names", "--", program)
    assert [each.name[-4:] for each in recording.events] == ["ntry", "ntry", "exit", "exit"]
    assert recording.events[1].resolved.frames[:2] == ["allocate", "main"]
    assert "warning" not in recording.result.stderr


@pytest.mark.parametrize(
    "options, context",
    [
        (["--stacks", "user", "--depth", "2"], "user_2"),
        (["--unwinder", "fp", "--depth=2", "--no-compact"], "id_fp_2"),
        (["--unwinder", "fp", "--depth=2"], None),
        (["--unwinder=libunwind", "--stacks=user", "--depth=2"], "user_libunwind_2"),
    ],
)
def test_form_unwinder_and_depth(tool, build, options, context):
    recording = tool.record(*options, "--", build("record/plain.c", flags=("-O0",)))
    block = recording.allocation(3001)
    assert not context or f"_app_callstack_{context}" in block.fields
    assert (recording.functions(block, 9), block.resolved.mark) == (["allocate", "main"], "...")


def test_a_filter_leaves_the_frees_in(tool, work):
    recording = tool.record("--filter", "size > 7000 && size < 7010", work, "aligned", "leak=3001")
    assert [each["size"] for each in recording.events if each.resolved] == [7001, 7002]
    assert recording.leaked_sizes(0, 1 << 40) == [7002]


@pytest.mark.parametrize("preload", ["", "libjemalloc.so.2"])
def test_the_printed_script_gives_the_same_kind_of_trace(tool, work, daemon, preload):
    output = tool.directory / "it's a $trace"
    options = ("--heap", "-e", "test:*", "--filter", 'size == 3001 || $ctx.procname == "it\'s"')
    command = ("sh", "-c", 'printf "%s\\n" "$@"; exec "$0" "$@"', work, *STEPS, "a b$'\"", "exit=3")
    script = tool.run("record", "--print-script", "-o", output, *options, "--", *command).stdout
    assert not output.exists()
    # The tests' daemon is not root's, nor that of the tracing group.
    script = script.replace("command lttng", "command lttng --no-sessiond --group=none")
    result = daemon.run(
        ["sh", "-c", script.replace("preload=\n", f"preload=\nLD_PRELOAD={preload}\n")],
        preload=(),
        as_ordinary_user=True,
        status=3,
    )
    assert result.stdout.splitlines() == list(command[4:])
    assert not daemon.lttng("list").stdout.count("sh-")

    def kinds(recording):
        return {(each.name, *each.fields) for each in recording.everything}

    by_script, direct = Recording(output), tool.record(*options, "--", *command, status=3)
    assert kinds(by_script) == kinds(direct)
    assert by_script.functions(by_script.allocation(3001), 2) == ["leak", "main"]
