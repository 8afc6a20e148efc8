# SPDX-License-Identifier: MIT
"""Libraries that keep to ELF, but are not laid out as linkers do it."""

import re
import struct
import subprocess

import pytest

from support.product import LIBC_WRAPPER, PROVIDER
from support.sequences import zip_evenly
from support.symbols import readelf

PAGE = 0x10000
SEGMENT = struct.Struct("=IIQQQQQQ")
PT_NULL, PT_LOAD, PT_PHDR, PT_GNU_EH_FRAME = 0, 1, 6, 0x6474E550
READABLE = 4
TABLE_PLACE, COUNT_PLACE = 0x20, 0x38


def round_up(size):
    return -(-size // PAGE) * PAGE


class Image:
    """A library, with its program headers as lists of their fields."""

    def __init__(self, path):
        self.path = path
        self.bytes = bytearray(path.read_bytes())
        (self.table,) = struct.unpack_from("=Q", self.bytes, TABLE_PLACE)
        (count,) = struct.unpack_from("=H", self.bytes, COUNT_PLACE)
        table = self.bytes[self.table :][: count * SEGMENT.size]
        self.segments = [list(fields) for fields in SEGMENT.iter_unpack(table)]
        self.end = round_up(max(len(self.bytes), *(s[3] + s[6] for s in self.segments)))

    def save(self):
        table = b"".join(SEGMENT.pack(*fields) for fields in self.segments)
        self.bytes = self.bytes.ljust(self.table, b"\0")
        self.bytes[self.table : self.table + len(table)] = table
        struct.pack_into("=Q", self.bytes, TABLE_PLACE, self.table)
        struct.pack_into("=H", self.bytes, COUNT_PLACE, len(self.segments))
        self.path.write_bytes(self.bytes)


def headers_in_a_new_segment(path):
    """As BOLT leaves them."""
    image = Image(path)
    place, size = image.end, (len(image.segments) + 2) * SEGMENT.size
    fields = [READABLE, place, place, place, size, size]
    image.segments = [[PT_PHDR, *fields, 8], *image.segments, [PT_LOAD, *fields, PAGE]]
    image.table = place
    image.save()


def headers_in_no_segment(path):
    image = Image(path)
    image.table = image.end
    image.save()


def more_headers_than_a_page_holds(path):
    image = Image(path)
    image.segments = [[PT_NULL] + 7 * [0]] * 100 + image.segments
    image.table = image.end
    image.save()


def elf_header_in_no_segment(path):
    """The first segment is a copy that starts with zeroes."""
    image = Image(path)
    first = next(fields for fields in image.segments if fields[0] == PT_LOAD)
    used = image.table + len(image.segments) * SEGMENT.size
    image.bytes = image.bytes.ljust(image.end + used, b"\0") + image.bytes[used : first[5]]
    first[2] = image.end
    for fields in image.segments:
        if fields[0] != PT_LOAD and used <= fields[2] < first[5]:
            fields[2] += image.end
    image.save()


def entries_outside_the_named_section(path):
    """A post-linker's table leads into two .eh_frame sections, and can name only one."""
    image = Image(path)
    header = next(fields for fields in image.segments if fields[0] == PT_GNU_EH_FRAME)
    data = [fields for fields in image.segments if fields[0] == PT_LOAD][-1]
    struct.pack_into("=i", image.bytes, header[2] + 4, data[3] - header[3] - 4)
    image.save()


def patchelf(path):
    subprocess.run(["patchelf", "--set-rpath", "/nowhere" * 1000, path], check=True)


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_rearranged_library_is_walked_and_named(daemon, start_host, plugin, build_id):
    changes = [
        headers_in_a_new_segment,
        headers_in_no_segment,
        more_headers_than_a_page_holds,
        elf_header_in_no_segment,
        entries_outside_the_named_section,
        patchelf,
    ]
    session = daemon.start("names", events="test:*,lttng_ust_callstack:module")
    host, recorded_ids = start_host(), {}
    for change in changes:
        flags = ("-fomit-frame-pointer", f"-Wl,--build-id={build_id}")
        library = plugin(*flags, name=f"lib{change.__name__}.so")
        recorded_ids[str(library)] = "".join(re.findall(r"Build ID: (\w+)", readelf("-n", library)))
        change(library)
        host.load(library).call()
    host.finish()
    events = session.events()
    stacks = [event.stack("names") for event in events if event.name.startswith("test:")]
    for change, stack in zip_evenly(changes, stacks):
        assert (stack.frames[1:5], stack.mark) == (["hidden", "enter", "call", "main"], ""), change
    modules = [event for event in events if event.fields.get("path") in recorded_ids]
    assert {each["path"]: bytes(each["build_id"]).hex() for each in modules} == recorded_ids


def test_a_constructor_in_a_program_that_is_started_through_the_loader(daemon, build):
    program = build("record/plain.c")
    loader = re.search(r"interpreter: (.*)]", readelf("--segments", program))[1]
    library = build.library("report/plugin.c", flags=("-O2", "-DWORK=work", "-DSIZE=7000"))
    session = daemon.start("names", events="lttng_ust_libc:malloc", filter="size == 7001")
    for command in ([program], [loader, program]):
        daemon.run(command, preload=(library, LIBC_WRAPPER, PROVIDER), status=None)
    direct, through_loader = (event.stack("names") for event in session.events())
    assert through_loader == direct and direct.frames[:2] == ["work", "set_up"] and not direct.mark
