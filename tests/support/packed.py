# SPDX-License-Identifier: MIT
"""Decodes the packed events of format 3, as doc/trace-format.md describes them.

    for event in read_recorded(trace):
        event.name, event.time, event["size"], event["vpid"], event.recorded_stack.frames

It shares no code with the product, so tests can use it as an oracle.
"""

import json
import re
import struct
from dataclasses import dataclass
from pathlib import Path

from support.compression import unzstd, xxh3
from support.trace import Event, Stack

BEGINS_PART, PRECEDES_PAUSE, IS_LAST = 1, 2, 4
WORD = (1 << 64) - 1
# The fields before the bytes, as LTTng writes them without alignment and with it.
LAYOUTS = (struct.Struct("=QQQBI"), struct.Struct("=QQQBxxxI"))

CALLS = [
    ("lttng_ust_libc:free", None),
    ("lttng_ust_libc:malloc", None),
    ("lttng_ust_libc:calloc", "nmemb"),
    ("lttng_ust_libc:realloc", "in_ptr"),
    ("lttng_ust_libc:memalign", "alignment"),
    ("lttng_ust_libc:posix_memalign", "alignment"),
    ("lttng_ust_callstack_libc:free", None),
    ("lttng_ust_callstack_libc:malloc", None),
    ("lttng_ust_callstack_libc:memalign", "alignment"),
]
# By type: the name after "lttng_ust_callstack", whether it has a stack, and the fields.
EVENTS = [
    (":process", False, "image parent_pid:signed format instance page_size is_late"),
    (":end", False, "by_exec"),
    (":module", False, "start size bias path:text build_id:bytes"),
    ("_thread:create", True, "handle"),
    ("_thread:release", True, "handle"),
    ("_name:thread", False, "tid:signed name:text"),
    ("_mmap:mmap", True, "addr length prot flags fd:signed ptr"),
    ("_mmap:munmap", True, "addr length result:signed"),
    ("_mmap:mremap", True, "old_addr old_length new_length flags ptr"),
    ("_sample:alloc", True, "size ptr interval"),
    ("_sample:free", True, "ptr is_temporary"),
    ("_sample:restate_begin", False, "interval is_late"),
    ("_sample:live", True, "size ptr interval age tid:signed"),
    ("_sample:restate_end", False, "count"),
    ("_time:settings", False, "frequency min_wait"),
    ("_time:sample", True, "weight source"),
    ("_time:unsampled", False, "weight"),
    ("_time:wait", True, "call:text object duration"),
    ("_time:release", True, "object"),
    ("_scan:lost", False, "blocks:words"),
    ("_scan:end", False, "failure:text"),
    ("_fd:open", True, "fd path:text"),
    ("_fd:close", True, "fd error"),
    ("_fd:found", False, "fd state path:text"),
    ("_fd:checked", False, "is_end is_whole"),
    ("_time:wait_begin", True, "call:text object age tid:signed"),
    ("_time:account", False, "tid:signed asleep period flags"),
    ("_time:probe", False, "place phase tick"),
    ("_mmap:account", False, "growth"),
    ("_allocator:total", False, "before in_use thread_cache"),
    ("_scan:fork", False, "id origin"),
    ("_scan:doubt", False, "allocator:text"),
    ("_realtime:call", True, "call:text kind"),
    ("_realtime:fault", True, "address is_major"),
    ("_realtime:late_fault", False, "address is_major ip"),
    ("_realtime:counters", False, "tid:signed cpu_time minor_faults major_faults sleeps flags"),
    ("_realtime:counters_unchanged", False, ""),
    ("_resident:size", False, "rss peak round"),
    ("_resident:page_list", False, "round rss pss buffers failure:text"),
    ("_resident:region", False, "start size rss pss flags path:text"),
    ("_resident:pages", False, "start states:bytes"),
    ("_resident:page_list_end", False, "swapped huge hugetlb"),
    ("_resident:fork", False, "id is_child"),
    ("_resident:tracer", False, "start size is_mapped"),
]


@dataclass
class RecordedEvent(Event):
    """Its fields include vpid, vtid, pid_ns and procname. Its time is as read_events gives it."""

    nanoseconds: int  # since 1970
    frames: list  # addresses, innermost first, with all ones for a signal's; None for no stack
    stack_end: int  # 0 complete, 1 cut, 2 unsure

    @property
    def recorded_stack(self):
        """As the context user spells it, or None."""
        if self.frames is None:
            return None
        words = ["<signal>" if frame == WORD else hex(frame) for frame in self.frames]
        return Stack(words, ("", "...", "?")[self.stack_end])


@dataclass
class PackedEvent:
    time: int
    sequence: int
    flags: int
    content: bytes
    path: Path
    offset: int  # of its first field in that file


class Column:
    def __init__(self, data):
        self.data = data
        self.at = 0

    def __bool__(self):
        return self.at < len(self.data)

    def byte(self):
        self.at += 1
        return self.data[self.at - 1]

    def number(self):
        value, shift = 0, 0
        while (byte := self.byte()) > 127:
            value |= (byte & 127) << shift
            shift += 7
        return value | byte << shift

    def signed(self):
        number = self.number()
        return number >> 1 ^ -(number & 1)

    def bytes(self):
        size = self.number()
        self.at += size
        return list(self.data[self.at - size : self.at])

    def text(self):
        return bytes(self.bytes()).decode(errors="replace")

    def words(self):
        words = [0]
        for _ in range(self.number()):
            words.append(words[-1] + self.signed() & WORD)
        return words[1:]


def checksum_of(time, sequence, flags, content):
    return xxh3(content, time ^ (sequence << 8 | flags) & WORD)


def find_in_stream(path):
    """Knows each whole event by its checksum, which is much quicker than asking babeltrace2."""
    data, at = path.read_bytes(), 0
    while at + LAYOUTS[-1].size <= len(data):
        for layout in LAYOUTS:
            time, sequence, checksum, flags, size = layout.unpack_from(data, at)
            if flags < 8 and sequence < 1 << 32 and time and 0 < size < 1 << 19:
                content = data[at + layout.size : at + layout.size + size]
                if checksum == checksum_of(time, sequence, flags, content):
                    yield PackedEvent(time, sequence, flags, content, path, at)
                    at += layout.size + size - 1
                    break
        at += 1


def packed_events(trace):
    """Those of one recording that are whole, in order, each once."""
    streams = [path for path in Path(trace).rglob("packed_*") if path.suffix != ".idx"]
    found = {event.sequence: event for path in streams for event in find_in_stream(path)}
    return [found[sequence] for sequence in sorted(found)]


def clock_origin(stream):
    text = (stream.parent / "metadata").read_bytes().decode(errors="replace")
    if ctf2 := re.search(r'"offset-from-origin":\s*(\{.*?\})', text, re.DOTALL):
        offset = json.loads(ctf2[1])
        return offset.get("seconds", 0) * 10**9 + offset.get("cycles", 0)
    return int(re.search(r"\soffset = (-?\d+);", text)[1])


def read_definitions(column, stacks):
    number, frames = 0, []
    while column:
        process = column.number()
        number += column.signed()
        end = column.number()
        frames = frames[: len(frames) - column.number()]
        for _ in range(column.number()):
            frames.append((frames[-1] if frames else 0) + column.signed() & WORD)
        stacks[process, number] = (frames[::-1], end)


class Calls:
    def __init__(self, shapes, distances, new_blocks, steps, times):
        self.shapes, self.distances, self.new_blocks = shapes, distances, new_blocks
        self.times = times
        self.steps = (byte >> at & 3 for byte in iter(steps.byte, None) for at in (0, 2, 4, 6))
        self.time = self.stack = 0
        self.recent = [0] * 4096
        self.latest_new = {False: 0, True: 0}

    def address(self, is_released):
        distance = self.distances.number()
        if distance < 2:
            difference = self.new_blocks.signed() * (1 if distance else 16)
            self.latest_new[is_released] = self.latest_new[is_released] + difference & WORD
        self.recent.append(
            self.recent[1 - distance] if distance > 1 else self.latest_new[is_released]
        )
        return self.recent[-1]

    def take(self):
        shape = self.shapes.byte()
        name, extra = CALLS[shape & 15]
        shift = 6 if shape & 0x10 else 0
        step = next(self.steps)
        step = self.times.number() if step == 3 else step
        self.time = max(self.time, (self.time >> shift) + step << shift)
        if shape & 0x20:
            self.stack = self.stack + self.shapes.signed()
        fields = {} if name.endswith("free") else {"size": self.shapes.number()}
        if extra:
            fields[extra] = self.address(True) if extra == "in_ptr" else self.shapes.number()
        if "posix" in name:
            fields["result"] = self.shapes.number()
        fields["out_ptr" if "posix" in name else "ptr"] = self.address(name.endswith("free"))
        return self.time, name, fields, self.stack if shape & 0x20 else 0


def read_run(runs, events, calls, start):
    """Yields each record's time, name, fields and stack number."""
    calls_left, event_time = runs.number(), start
    calls.time = start
    for _ in range(runs.number()):
        name, has_stack, described = EVENTS[events.number()]
        for _ in range(events.number()):
            calls_left -= 1
            yield calls.take()
        event_time += events.number()
        stack = events.number() if has_stack else 0
        fields = {}
        for field, _, form in (each.partition(":") for each in described.split()):
            fields[field] = getattr(events, form or "number")()
        yield event_time, f"lttng_ust_callstack{name}", fields, stack
    for _ in range(calls_left):
        yield calls.take()


def split_columns(packed):
    """The count of lost records, and the columns."""
    content, columns = Column(packed.content), []
    lost = content.number()
    while content:
        frame = bytes(content.bytes())
        columns.append(Column(unzstd(frame) if frame else b""))
    return lost, columns


def read_records(packed, stacks):
    runs, events, definitions, *call_columns = split_columns(packed)[1]
    read_definitions(definitions, stacks)
    calls, start = Calls(*call_columns), 0
    while runs:
        process = runs.number()
        thread = {"pid_ns": runs.number(), "vpid": runs.number(), "vtid": runs.number()}
        thread["procname"] = runs.text()
        start += runs.signed()
        latest = 0
        for time, name, fields, stack in read_run(runs, events, calls, start):
            latest = max(latest, time)
            yield latest * 8, name, {**thread, **fields}, (process, stack)
    assert not events and not any(call_columns), "a column has bytes left over"


def lost_records(trace):
    return sum(split_columns(packed)[0] for packed in packed_events(trace))


def from_start_of_part(found):
    """A snapshot is read from the first start of a part that comes after all of its holes."""
    unbroken = [
        each
        for i, each in enumerate(found)
        if found[-1].sequence - each.sequence == len(found) - 1 - i
    ]
    starts = [i for i, each in enumerate(unbroken) if each.flags & 1 or not each.sequence]
    return unbroken[starts[0] :]


def read_recorded(trace, first_sequence=0):
    """Yields the recorded events of one recording in time order. Every stack must be defined."""
    stacks, waiting, latest = {}, [], 0
    found = [packed for packed in packed_events(trace) if packed.sequence >= first_sequence]
    if found and "/snapshot-" in str(found[0].path):
        found = from_start_of_part(found)
    origin = clock_origin(found[0].path) if found else 0
    for packed, following in zip(found, [*found[1:], None]):
        waiting += [(*record, packed.time) for record in read_records(packed, stacks)]
        waiting.sort(key=lambda record: record[0])
        due = [record for record in waiting if not following or record[0] < following.time]
        del waiting[: len(due)]
        for time, name, fields, (process, number), earliest in due:
            frames, end = stacks[process, number] if number else (None, 2)
            latest = max(latest, time, earliest)
            if name.endswith(":live"):
                fields.update(stack_end=end, frames=frames or [])
            nanoseconds = origin + latest
            yield RecordedEvent(nanoseconds / 10**9, name, fields, nanoseconds, frames, end)
