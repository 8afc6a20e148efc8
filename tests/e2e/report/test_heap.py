# SPDX-License-Identifier: MIT
"""The heap's totals, against programs whose answers are known and against valgrind."""

import random
import re
import subprocess

import pytest

from support.ctf import TraceWriter
from support.product import LIBC_WRAPPER, PROVIDER

FORK_WRAPPER = "liblttng-ust-fork.so"
HEAP_LEAKS = {"main;leak_three": 3000, "main;leak_after_failed_realloc": 77}
FAMILY_LEAKS = {"main;inherited": 1000, "main;leak_in_child": 200, "main;leak_after_exec": 30}


def test_every_measure_has_its_known_answer(tool, heap_trace):
    assert tool.folded(heap_trace, "bytes") == {
        "main;every_allocator": 10 + 20 + 30 + 64 + 50,
        "main;every_realloc": 100 + 1 + 40 + 5000,
        "main;peak;part_of_peak": 60000,
        "main;peak": 20000,
        "main;large_but_later": 70000,
        "main;temporaries": 800,
        **HEAP_LEAKS,
    }
    assert tool.folded(heap_trace, "leaks") == HEAP_LEAKS
    assert tool.folded(heap_trace, "peak") == {
        "main;peak;part_of_peak": 60000,
        "main;peak": 20000,
        "main;leak_after_failed_realloc": 77,
    }
    assert tool.folded(heap_trace, "temporary") == {
        "main;temporaries": 100,
        "main;every_realloc": 2,
        "main;large_but_later": 1,
    }
    report = tool.report(heap_trace)
    totals = report["totals"]
    assert (totals["allocations"], totals["failed_allocations"]) == (117, 5)
    assert (totals["peak"], totals["peak_blocks"]) == (80077, 4)
    assert (totals["leaks"], totals["leaked_blocks"]) == (3077, 4)
    assert report["warnings"] == []


@pytest.mark.parametrize("form", ["user", "names", "modules"])
def test_every_form_gives_the_same_report(tool, build, heap_trace, form):
    trace = tool.record(build("report/heap_cases.c"), options=("--stacks", form))
    for measure in ("bytes", "leaks"):
        assert tool.folded(trace, measure) == tool.folded(heap_trace, measure)


def test_totals_agree_with_valgrind_on_sqlite(tool, workdir):
    script = """create table t(a, b);
        with recursive n(i) as (select 1 union all select i + 1 from n where i < 2000)
        insert into t select i, printf('row %d', i * 7919 % 1009) from n;
        select length(group_concat(b)) from (select b from t order by b);"""
    command = ["sqlite3", "-lookaside", "0", "0", "-init", "/dev/null", ":memory:", script]
    dhat = ["valgrind", "--tool=dhat", f"--dhat-out-file={workdir}/dhat"]
    log = subprocess.run([*dhat, *command], capture_output=True, text=True, env=tool.env).stderr
    numbers = re.findall(r"(?:Total|t-gmax): +(\d+) bytes in (\d+) blocks", log.replace(",", ""))
    totals = tool.report(tool.record(*command))["totals"]
    assert totals["allocations"] > 4000
    assert (totals["bytes"], totals["allocations"]) == tuple(map(int, numbers[0]))
    assert (totals["peak"], totals["leaks"]) == (int(numbers[1][0]), 0)


def test_heaps_follow_fork_and_exec(tool, build):
    trace = tool.record(build("report/family.c"))
    assert tool.folded(trace, "leaks") == FAMILY_LEAKS
    assert tool.folded(trace, "peak") == {"main;live_at_exec": 5000}
    report = tool.report(trace)
    heaps = {heap["peak"]: heap for heap in report["heaps"]}
    assert sorted(heaps) == [30, 200, 2000, 5000]
    assert heaps[5000]["ended_in_exec"] and heaps[5000]["pid"] == heaps[30]["pid"]
    assert report["warnings"] == []
    child = heaps[200]["pid"]
    assert tool.folded(trace, "leaks", "--pid", child) == {"main;leak_in_child": 200}


@pytest.mark.parametrize("modules", ["provider", "dump"])
def test_hand_made_sessions_follow_fork_and_exec(tool, build, by_hand, modules):
    trace = by_hand(build("report/family.c"), modules=modules, preload=[FORK_WRAPPER])
    assert tool.folded(trace, "leaks") == FAMILY_LEAKS
    assert "began-late" not in tool.warnings(trace)


def test_a_page_fault_in_the_state_dump_is_no_sign_of_a_late_start(tool, workdir):
    user = TraceWriter(workdir / "both" / "ust")
    user.event("lttng_ust_statedump:start", tid=101, time=10)
    user.event("lttng_ust_statedump:end", tid=101, time=30)
    user.malloc(5, 0x10)
    user.save()
    kernel = TraceWriter(workdir / "both" / "kernel", kernel=True)
    kernel.event("x86_exceptions_page_fault_user", [0x1000], tid=101, time=20)
    kernel.save()
    assert tool.report(workdir / "both")["trace"]["events"] == 4
    assert "began-late" not in tool.warnings(workdir / "both")


def test_names_tell_an_unstripped_tracer_from_the_program(tool, writer):
    writer.malloc(5, 0x10, "register_event lttng_ust_probe_register main")
    writer.malloc(7, 0x20, "on_signal <signal> register_event lttng_ust_probe_register main")
    assert list(tool.folded(writer.save(), "leaks").values()) == [7]


def test_a_reused_pid_is_not_taken_for_an_exec(tool, writer):
    writer.process(image=1, pid=10)
    writer.process(image=2, pid=20, parent_pid=10)
    writer.malloc(5, 0x10, "first", pid=20)
    writer.process(image=1, pid=20, parent_pid=10)
    writer.malloc(7, 0x10, "second", pid=20)
    assert tool.folded(writer.save(), "leaks") == {"first": 5, "second": 7}


def test_racing_reallocs_leak_nothing(tool, build):
    report = tool.report(tool.record(build("report/realloc_race.c")), "--focus=churn")
    assert (report["totals"]["allocations"], report["totals"]["leaks"]) == (240000, 0)
    assert report["totals"]["peak"] <= 8 * 4400
    assert report["warnings"] == []


def test_reallocs_recorded_late_in_any_order_give_the_exact_leaks(tool, writer):
    """Threads share a few addresses. A realloc frees at once, and is recorded some steps later."""
    chance = random.Random(1)
    unused = [0x1000 * number for number in range(1, 13)]
    idle, late = {}, {}
    for size in range(1, 20001):
        thread = chance.randrange(101, 107)
        if thread in late:
            old, new, new_size = late.pop(thread)
            writer.realloc(old, new_size, new, f"f{new_size}", tid=thread)
            idle[new] = new_size
        elif idle and (len(unused) < 2 or chance.random() < 0.6):
            old = chance.choice(sorted(idle))
            del idle[old]
            if unused and chance.random() < 0.7:
                late[thread] = (old, unused.pop() if chance.random() < 0.8 else old, size)
            else:
                writer.free(old, tid=thread)
            if thread not in late or late[thread][1] != old:
                unused.append(old)
        elif unused:
            idle[unused[-1]] = size
            writer.malloc(size, unused.pop(), f"f{size}", tid=thread)
    for thread, (old, new, size) in late.items():
        writer.realloc(old, size, new, f"f{size}", tid=thread)
        idle[new] = size
    trace = writer.save()
    assert tool.folded(trace, "leaks") == {f"f{size}": size for size in idle.values()}
    assert tool.warnings(trace) == []


@pytest.fixture
def runtime_keeps(build):
    library = build.library("report/global_vector.cpp")
    libs = (library, f"-Wl,-rpath,{library.parent}", "-llttng-ust")
    return build("report/runtime_keeps.cpp", libs=libs)


@pytest.mark.parametrize("form", ["id", "names"])
def test_what_the_runtime_keeps_is_no_leak(tool, runtime_keeps, form):
    trace = tool.record(runtime_keeps, options=("--stacks", form))
    ((stack, size),) = tool.folded(trace, "leaks").items()
    assert stack.startswith("main;leak_a_copy;") and size == 12
    assert tool.report(trace)["totals"]["kept_bytes"] > 4096
    assert len(tool.folded(trace, "leaks", "--all")) > 10
    assert not [stack for stack in tool.folded(trace, "allocations") if "tracef" in stack]
    assert [stack for stack in tool.folded(trace, "allocations", "--all") if "tracef" in stack]


def test_what_a_libc_without_debug_symbols_keeps_is_no_leak(
    tool, runtime_keeps, with_stripped_libc
):
    trace = tool.record(*with_stripped_libc, runtime_keeps)
    everything = tool.folded(trace, "leaks", "--all")
    assert [stack for stack in everything if ";main;libc.so.6+0x" in stack], "a tail call in libc"
    assert list(tool.folded(trace, "leaks").values()) == [12]


def test_a_session_that_misses_destructors_says_so(tool, runtime_keeps, by_hand):
    assert "late-frees" in tool.warnings(by_hand(runtime_keeps))


def test_a_late_recording_ignores_older_blocks_and_the_tracers_threads(tool, build, daemon):
    command = [build("report/churn.c"), 3000, 0]
    with daemon.spawn(command, preload=(LIBC_WRAPPER, PROVIDER), stdin=subprocess.PIPE) as program:
        assert program.stdout.readline() == "ready\n"
        events = "lttng_ust_libc:*,lttng_ust_statedump:*,lttng_ust_callstack:*"
        session = daemon.start("id", events=events)
        program.communicate("\n")
    trace = session.finish()
    report = tool.report(trace)
    assert (report["totals"]["allocations"], report["totals"]["leaks"]) == (2000, 0)
    assert report["totals"]["foreign_frees"] >= 1000
    assert [warning["code"] for warning in report["warnings"]] == ["began-late"]
    assert (
        "began after" in tool.run("report", trace, "--by=leaks", "--fail-above=0", status=2).stderr
    )
    assert tool.report(trace, "--all")["totals"]["allocations"] > 2000


def test_each_custom_allocator_is_a_heap_of_its_own(tool, build, product):
    flags = ("-O2", f"-I{product.prefix}/include")
    libs = (product.provider, f"-Wl,-rpath,{product.lib}")
    trace = tool.record(build("report/pools.c", flags=flags, libs=libs))
    report = tool.report(trace, "--by=leaks")
    heaps = {heap["heap"]: (heap["peak"], heap["leaks"]) for heap in report["heaps"]}
    assert heaps == {"malloc": (1000, 0), "arena": (600, 0), "pool": (150, 50)}
    assert [(stack["heap"], stack["value"]) for stack in report["stacks"]] == [("pool", 50)]
    assert report["totals"]["peak"] == 1000 and report["warnings"] == []
    assert tool.folded(trace, "bytes", "--heap=malloc") == {"main": 1000}
    assert tool.report(trace, "--heap=pool")["totals"]["peak"] == 150
    assert re.search(r"3 +150 B +50 B +pools\[\d+\] pool\n", tool.run("report", trace).stdout)


def test_recording_under_a_function_equals_focusing_on_it(tool, build):
    program = build("report/under.c")
    filtered = tool.record(program, options=("--heap", "--under=chosen"))
    whole = tool.record(program)
    for measure, amount in {"allocations": 5, "bytes": 690, "peak": 300, "leaks": 40}.items():
        assert tool.folded(filtered, measure) == {"main;chosen": amount}
        assert tool.folded(whole, measure, "--focus=chosen") == {"main;chosen": amount}
    assert tool.warnings(filtered) == []


def test_a_block_whose_free_may_be_overwritten_is_no_leak(tool, writer):
    writer.malloc(10, 0x10, "before_overlap")
    writer.free(0x99, cpu=1)
    writer.malloc(20, 0x20, "after_overlap")
    trace = writer.save(overwritten_cpus=[1])
    assert tool.folded(trace, "leaks") == {"after_overlap": 20}
    assert tool.warnings(trace) == ["partial"]


def test_mappings_follow_holes_moves_and_failures(tool, build):
    trace = tool.record(build("report/mappings.c"), options=["--mmap"])
    unit = 65536
    assert tool.folded(trace, "mapped") == {"main;with_hole": 10 * unit, "main;grown": 20 * unit}
    assert tool.folded(trace, "still-mapped") == {"main;with_hole": 6 * unit, "main;on_top": unit}


def test_mappings_of_a_program_whose_allocator_has_its_own_mmap(tool, build):
    script = 'LD_PRELOAD="libtcmalloc_minimal.so.4 $LD_PRELOAD" exec "$0"'
    trace = tool.record("sh", "-c", script, build("report/mappings.c"), options=["--mmap"])
    assert tool.folded(trace, "still-mapped")["main;with_hole"] == 6 * 65536


def test_an_unmapping_recorded_late_spares_the_next_mapping(tool, writer):
    fields = {"addr": 0, "length": 4096, "flags": 0, "ptr": 0x7000}
    writer.event("lttng_ust_callstack_mmap:mmap", "first", tid=101, **fields)
    writer.event("lttng_ust_callstack_mmap:mmap", "second", tid=102, **fields)
    writer.event("lttng_ust_callstack_mmap:munmap", tid=101, addr=0x7000, length=4096, result=0)
    assert tool.folded(writer.save(), "still-mapped") == {"second": 4096}


@pytest.mark.parametrize("page_size", [4096, 65536])
def test_mappings_count_in_the_traced_machines_pages(tool, writer, page_size):
    writer.process(format=2, page_size=page_size)
    fields = {"addr": 0, "length": 1, "prot": 3, "flags": 0x22, "fd": 0, "ptr": 0x70000}
    writer.event("lttng_ust_callstack_mmap:mmap", "main", **fields)
    assert tool.folded(writer.save(), "still-mapped") == {"main": page_size}


def test_the_short_way_for_usual_calls_gives_what_the_long_way_gives(tool, workdir):
    """Ids and no option take the short way. The threads' ids collide in the reader's cache."""
    traces = []
    for form in ("id", "text"):
        chance, writer = random.Random(2), TraceWriter(workdir / form)
        live, defined = {100: [], 164: []}, set()
        for step in range(1, 20001):
            pid, site = chance.choice(list(live)), chance.randrange(1, 40)
            who = {"pid": pid, "tid": pid + 64 * chance.randrange(3)}
            blocks, block, size = live[pid], 16 * step, chance.randrange(1000)
            stack, call = f"f{site} main", chance.choice(("malloc", "calloc", "realloc", "free"))
            if call in ("realloc", "free") and not blocks:
                continue
            if call == "free":
                writer.free(blocks.pop(chance.choice((0, -1))), **who)
                continue
            if form == "id":
                stack = site if site in defined else f"#{site} {stack}"
                defined.add(site)
            if call == "realloc":
                writer.realloc(blocks.pop(), size, block, stack, **who)
            elif call == "calloc":
                writer.event("lttng_ust_libc:calloc", stack, nmemb=3, size=size, ptr=block, **who)
            else:
                writer.malloc(size, block, stack, **who)
            blocks.append(block)
        traces.append(writer.save())
    for measure in ("allocations", "bytes", "peak", "leaks", "temporary"):
        short = tool.folded(traces[0], measure)
        assert len(short) == 39 and short == tool.folded(traces[1], measure)
        assert short == tool.folded(traces[0], measure, "--pid=100", "--pid=164")
    for who in ("--tid=164", "--pid=164"):
        assert tool.folded(traces[0], "bytes", who) == tool.folded(traces[1], "bytes", who)
