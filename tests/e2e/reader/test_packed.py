# SPDX-License-Identifier: MIT
"""The packer and the reader together, on records that the tests write to the pool themselves."""

import itertools
import random
import shutil
import struct
import subprocess
import time

import pytest

from support import packed, pool
from support.daemon import wait_until
from support.pool import Thread, definition, event, free, long_call, malloc
from support.readers import assert_alike, reading, using

MAIN = Thread()
OTHER = Thread(tid=MAIN.pid + 1, name="other")
EVERYTHING = "calls samples mappings cpu waits scan"
# The packer reads the size of the test's own process, at moments of its choosing.
PACKERS_OWN = "lttng_ust_callstack_resident:size"
NO_LEAK = ("--by=leaks", "--fail-above=0")
READERS = pytest.mark.parametrize("reader", ["direct", "babeltrace2"])


@pytest.fixture
def start(daemon, build):
    started = []

    def start_packer(sources="calls", **options):
        started.append(pool.Packer(daemon, build, sources, **options))
        return started[-1]

    yield start_packer
    for packer in started:
        packer.close()


def module(path, start=0x1000):
    return event(":module", start, 0x1000, start, text=path, array=b"\x12\x34")


def beginning(thread=MAIN):
    return thread.announce(), module("/gone/program"), definition(1, 0x1010, 0x1020)


def number_of(value):
    if isinstance(value, list):
        return [number_of(item) for item in value]
    return int(value, 16) if isinstance(value, str) and value.startswith("0x") else value


def viewed(tool, trace, **how):
    return [
        (each["event"], each["tid"], {key: number_of(it) for key, it in each["fields"].items()})
        for each in tool.view(trace, "--all", **how)
        if each["event"] != PACKERS_OWN
    ]


def decoded(trace, **options):
    contexts = ("vpid", "vtid", "pid_ns", "procname")
    return [
        (
            each.name,
            each["vtid"],
            {key: it for key, it in each.fields.items() if key not in contexts},
        )
        for each in packed.read_recorded(trace, **options)
        if each.name != PACKERS_OWN
    ]


def told(tool, trace, *options, **how):
    return " ".join(map(str, tool.report(trace, *options, **how)["warnings"]))


def sizes(events):
    return [fields["size"] for name, _, fields in events if name.endswith(":malloc")]


def test_every_kind_of_record_comes_back(tool, start):
    packer = start(EVERYTHING)
    packer.write(
        MAIN,
        *beginning(),
        definition(2, 0x1030, packed.WORD, 0x1020, end=1),
        malloc(0x5000, 24, 1),
        long_call(2, 0x5021, 8, 3, stack=2),
        long_call(3, 0x6000, 1 << 40, 0x5000, stack=1),
        long_call(5, 0, 64, 7, stack=1, error=22),
        long_call(0, 0x6000, stack=2),
        free(0x5021),
        event("_mmap:mmap", 0, 4096, 3, 34, -1, 0x7000, stack=1),
        event("_time:wait", 9, 1000, text="read", stack=2),
        event("_scan:lost", array=struct.pack("=2Q", 0x5020, 0x11)),
        event(":end", 0),
    )
    trace = packer.finish()
    events = decoded(trace)
    assert [fields for _, _, fields in events[1:]] == [
        dict(start=0x1000, size=0x1000, bias=0x1000, path="/gone/program", build_id=[0x12, 0x34]),
        dict(size=24, ptr=0x5000),
        dict(nmemb=3, size=8, ptr=0x5021),
        dict(in_ptr=0x5000, size=1 << 40, ptr=0x6000),
        dict(out_ptr=0, alignment=7, size=64, result=22),
        dict(ptr=0x6000),
        dict(ptr=0x5021),
        dict(addr=0, length=4096, prot=3, flags=34, fd=-1, ptr=0x7000),
        dict(call="read", object=9, duration=1000),
        dict(blocks=[0x5020, 0x11]),
        dict(by_exec=0),
    ]
    calloc = list(packed.read_recorded(trace))[3]
    assert (calloc.frames, calloc.stack_end) == ([0x1030, packed.WORD, 0x1020], 1)
    assert viewed(tool, trace) == events
    assert_alike(reading(tool, trace, "direct"), reading(tool, trace, "babeltrace2"))


def churn(packer, rounds, seed=1):
    """Two threads take turns. Each malloc's size is its number."""
    draw, count = random.Random(seed), 0
    for _ in range(rounds):
        records = ([], [])
        for _ in range(300):
            count += 1
            block = draw.randrange(1, 1 << 40) * 16
            draw.choice(records).append(malloc(block, count, 1))
            draw.choice(records).append(free(block))
        packer.order(pool.PAUSE)
        packer.fill(0, MAIN, records[0])
        packer.fill(1, OTHER, records[1])
        packer.order(pool.RESUME)
    packer.flush()
    return count


@READERS
def test_threads_are_merged_by_time(tool, start, reader):
    packer = start()
    packer.write(MAIN, *beginning())
    count = churn(packer, 8)
    packer.write(MAIN, event(":end", 0))
    assert packer.order(pool.PAUSE)[1] == 2 * count
    trace = packer.finish()
    events = viewed(tool, trace, **using(reader))
    assert sizes(events) == list(range(1, count + 1))
    assert events == decoded(trace)
    assert tool.folded(trace, "leaks", **using(reader)) == {}


def test_only_a_lone_threads_times_are_rounded(start):
    packer = start()
    packer.order(pool.PAUSE)
    records = [malloc(16, 1, 0, pool.IS_ALONE * (number % 3 > 0)) for number in range(300)]
    packer.fill(0, MAIN, records)
    trace = packer.finish()
    origin = packed.clock_origin(packed.packed_events(trace)[0].path)
    times = [each.nanoseconds - origin for each in packed.read_recorded(trace)]
    early = [(struct.unpack_from("=Q", it)[0] >> 6) * 8 - at for it, at in zip(records, times)]
    assert times == sorted(times) and not any(early[::3])
    assert min(early) == 0 and 0 < max(early) < 512


@READERS
def test_ordinary_events_fall_between_the_records(tool, daemon, build, start, reader):
    program = build.traced("reader/marking.c")
    options = (*pool.BUFFERS, "--buffers-pid")
    packer = start(more_channels=lambda session: session.channel(options=options))
    packer.order(pool.PAUSE)
    records = [*beginning(), malloc(16, 1, 1)]
    daemon.run([program], preload=())
    packer.fill(0, MAIN, [*records, malloc(32, 2, 1)])
    names = [each[0] for each in viewed(tool, packer.finish(), **using(reader))]
    assert names[2:] == ["lttng_ust_libc:malloc", "test:mark", "lttng_ust_libc:malloc"]


def test_a_busy_slab_is_taken_once_and_freed_when_its_writer_dies(start):
    packer = start()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as writer:
        thread = Thread(2, writer.pid, writer.pid)
        records = [malloc(16, 1, 0)]
        packer.fill(0, thread, records, pool.BUSY)
        packer.flush()
        packer.fill(0, thread, [*records, malloc(32, 2, 0)], pool.BUSY)
        packer.flush()
        assert packer.use_of(0) == pool.BUSY
    wait_until(lambda: packer.use_of(0) == pool.FREE, "the packer frees the slab")
    assert sizes(decoded(packer.finish())) == [1, 2]


@pytest.mark.parametrize("has_parts", [False, True])
def test_rubbish_in_the_pool_is_told_as_a_loss(tool, start, has_parts):
    packer, draw = start(EVERYTHING, has_parts=has_parts), random.Random(2)
    packer.write(MAIN, *beginning(), malloc(16, 1, 1))
    for _ in range(20):
        packer.order(pool.PAUSE)
        packer.memory[packer.place_of(0) :] = draw.randbytes(
            len(packer.memory) - packer.place_of(0)
        )
        packer.order(pool.RESUME, begins_part=1)
    trace = packer.finish()
    assert packed.lost_records(trace) > 0
    assert "lost-events" in tool.warnings(trace)


def test_a_forged_page_list_still_adds_up(tool, start):
    packer, draw = start("calls mappings page_lists"), random.Random(3)
    numbers = [0, 1, 4095, 0x10000, 0x11000, 64 << 20, 1 << 55, (1 << 64) - 4096, (1 << 64) - 1]

    def some(count):
        return draw.choices(numbers, k=count)

    packer.write(MAIN, *beginning(), event("_resident:page_list", 7, 1 << 20, 1 << 20, 0))
    for _ in range(30):
        packer.write(
            MAIN,
            event(
                "_resident:region", *some(4), draw.randrange(8), text=draw.choice(["", "[heap]"])
            ),
            event("_resident:pages", *some(1), array=draw.randbytes(64)),
            event("_resident:tracer", *some(3)),
            event("_resident:fork", *some(2)),
            pool.long_call(1, *some(2), stack=1),
        )
    packer.write(MAIN, event("_resident:page_list_end", *some(3)))
    parts = tool.report(packer.finish(), "--by=resident")["resident"].values()
    assert sum(parts) == 1 << 20 and min(parts) >= 0


def test_losses_and_gaps_are_told(tool, start):
    packer = start()
    packer.write(MAIN, *beginning(), malloc(16, 1, 1), event(":end", 0))
    struct.pack_into("=Q", packer.memory, packer.at["pool.lost_records"], 7)
    packer.order(pool.TELL_GAP, cause="the moon was full", cure="Wait.")
    trace = packer.finish()
    assert packed.lost_records(trace) == 7
    warnings = told(tool, trace)
    assert "7 events" in warnings and "the moon was full" in warnings


@pytest.fixture
def whole(tool, start):
    packer = start()
    packer.write(MAIN, *beginning())
    churn(packer, 3)
    written = packer.order(pool.TELL_PROGRESS)
    packer.write(MAIN, event(":end", 0))
    wait_until(lambda: packer.order(pool.TELL_PROGRESS)[0] > written[0], "it is written unasked")
    trace = packer.finish()
    tool.run("report", trace, *NO_LEAK)
    return trace


def flip_bit(found, offset):
    with open(found.path, "r+b") as file:
        file.seek(found.offset + offset)
        byte = file.read(1)[0]
        file.seek(-1, 1)
        file.write(bytes([byte ^ 4]))


def renumber(found, sequence):
    checksum = packed.checksum_of(found.time, sequence, found.flags, found.content)
    with open(found.path, "r+b") as file:
        file.seek(found.offset + 8)
        file.write(struct.pack("=QQ", sequence, checksum))


def assert_not_sure(tool, trace, reason, **how):
    result = tool.run("report", trace, *NO_LEAK, status=2, **how)
    assert reason in result.stdout + result.stderr


@READERS
def test_a_damaged_event_makes_the_answer_not_sure(tool, whole, reader):
    found = packed.packed_events(whole)
    # Both ends of the time, the sequence number, the checksum, the flags, and one of the bytes.
    for which, offset in itertools.product((0, 2, -1), (0, 7, 8, 16, 24, 34)):
        flip_bit(found[which], offset)
        assert_not_sure(tool, whole, "1 packed event is damaged or missing", **using(reader))
        flip_bit(found[which], offset)


@READERS
def test_a_missing_event_makes_the_answer_not_sure(tool, whole, reader):
    for found in packed.packed_events(whole)[2:]:
        renumber(found, found.sequence + 3)
    assert_not_sure(tool, whole, "3 packed events are damaged or missing", **using(reader))


def drop_from(found):
    """Ends its packet, and its file, before it. Nothing that LTTng wrote shows that."""
    data, start = bytearray(found.path.read_bytes()), 0
    while (size := struct.unpack_from("=Q", data, start + 56)[0] // 8) <= found.offset - start:
        start += size
    before = [
        each for each in packed.find_in_stream(found.path) if start < each.offset < found.offset
    ]
    end = (
        data.index(before[-1].content, before[-1].offset) + len(before[-1].content)
        if before
        else start + 84
    )
    struct.pack_into("=Q", data, start + 48, 8 * (end - start))
    found.path.write_bytes(data[: start + size])
    shutil.rmtree(found.path.parent / "index")


@READERS
def test_a_missing_tail_makes_the_answer_not_sure(tool, whole, reader):
    drop_from(packed.packed_events(whole)[-1])
    assert_not_sure(tool, whole, "the last packed events are missing", **using(reader))


def test_only_what_was_looked_for_is_declared(tool, start):
    packer = start("cpu")
    packer.write(MAIN, *beginning(), event("_time:sample", 1000, 1, stack=1), malloc(16, 1, 1))
    trace = packer.finish()
    assert [name.split(":")[1] for name, _, _ in viewed(tool, trace)] == [
        "process",
        "module",
        "sample",
    ]
    assert "no events for the measure 'leaks'" in told(tool, trace, "--by=leaks")


def last_chunk(trace):
    return max((trace / "archives").iterdir(), key=lambda path: int(path.name.split("-")[-1]))


@READERS
def test_a_rotated_chunk_stands_alone(tool, start, reader):
    packer = start("calls cpu", has_parts=True)
    idle, ended = Thread(2, 1, 1, "idle"), Thread(3, MAIN.pid + 2, MAIN.pid + 2)
    packer.write(idle, *beginning(idle), event("_time:settings", 99, 0))
    packer.write(ended, *beginning(ended), event(":end", 0))
    packer.write(MAIN, *beginning(), event("_name:thread", 0, text="named"), malloc(16, 1, 1))
    packer.between_parts("rotate", packer.session.name)
    packer.write(OTHER, malloc(32, 2, 1))
    trace = packer.finish()
    events = viewed(tool, last_chunk(trace), **using(reader))
    assert [(name.split(":")[1], tid) for name, tid, _ in events] == [
        *((name, 1) for name in ("process", "module", "settings")),
        *((name, MAIN.tid) for name in ("process", "module", "thread")),
        ("malloc", OTHER.tid),
    ]
    assert events == decoded(last_chunk(trace))
    frames = tool.frames(last_chunk(trace), 2, **using(reader))
    assert [frame["module"] for frame in frames] == ["/gone/program"] * 2
    assert sizes(viewed(tool, trace, **using(reader))) == [1, 2]
    assert "packed" not in told(tool, trace, **using(reader))


def test_live_samples_are_restated_with_the_modules_of_their_time(tool, start):
    packer = start("samples", has_parts=True)
    packer.write(MAIN, *beginning(), event("_sample:restate_begin", 1, 1))
    named = event("_name:thread", 0, text="other")
    records = [event("_sample:restate_end", 0)]
    for number, name in ((2, "first"), (3, "unneeded"), (4, "second")):
        records += [module(f"/gone/{name}.so", 0x8000), definition(number, 0x8010, 0x1020)]
        records += [event("_sample:alloc", 100 * number, 16 * number, 1, stack=number)]
    packer.order(pool.PAUSE)
    packer.fill(0, MAIN, [*records, event("_sample:free", 64, 0)])
    # This slab begins first, so it is packed before the alloc of the block that it frees.
    freed = event("_sample:free", 48, 0)
    packer.fill(
        1, OTHER, [named, freed, event("_sample:live", 400, 64, 1, 5000, MAIN.tid, stack=4)]
    )
    packer.order(pool.RESUME)
    time.sleep(0.01)
    packer.between_parts("rotate", packer.session.name)
    packer.write(MAIN, event("_sample:alloc", 7, 160, 1, stack=4))
    trace = packer.finish()
    events = decoded(last_chunk(trace))
    assert [each[2] for each in events] == [each[2] for each in viewed(tool, last_chunk(trace))]
    assert not any("unneeded" in fields.get("path", "") for _, _, fields in events)
    assert dict(interval=1, is_late=1) in [fields for _, _, fields in events]
    assert all(fields["age"] > 10**7 for name, _, fields in events if name.endswith("live"))
    live = tool.folded(last_chunk(trace), "live")
    assert {stack.split(";")[-1].split("+")[0]: size for stack, size in live.items()} == {
        "first.so": 200,
        "second.so": 407,
    }
    assert tool.folded(trace, "live") == live


@READERS
def test_a_snapshot_is_read_from_the_start_of_a_part(tool, start, reader):
    packer = start(has_parts=True, ring_bytes=96 << 10)
    packer.write(MAIN, *beginning())
    count = churn(packer, 300)
    packer.between_parts("snapshot", "record", "-s", packer.session.name)
    trace = packer.finish()
    events = viewed(tool, trace, **using(reader))
    assert events[0][0] == "lttng_ust_callstack:process"
    assert 1 < sizes(events)[0] < count - 3000
    assert sizes(events) == list(range(sizes(events)[0], count + 1))
    result = tool.run("report", trace, "--by=allocations", **using(reader))
    assert "program+0x" in result.stdout and "packed" not in told(tool, trace, **using(reader))
