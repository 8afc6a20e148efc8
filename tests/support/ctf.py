# SPDX-License-Identifier: MIT
"""Writes traces in LTTng's layout, for events and orderings that no program gives on demand."""

import struct
import uuid

METADATA = """/* CTF 1.8 */
typealias integer {{ size = 8; align = 8; signed = false; }} := u8;
typealias integer {{ size = 32; align = 8; signed = false; }} := u32;
typealias integer {{ size = 64; align = 8; signed = false; }} := u64;
trace {{
    major = 1; minor = 8; uuid = "{uuid}"; byte_order = le;
    packet.header := struct {{ u32 magic; u8 uuid[16]; u32 stream_id; u64 stream_instance_id; }};
}};
env {{ domain = "{domain}"; hostname = "{host}"; }};
clock {{ name = "monotonic"; freq = 1000000000; offset = {offset}; absolute = true; }};
typealias integer {{ size = 64; align = 8; map = clock.monotonic.value; }} := clock64;
stream {{
    id = 0;
    packet.context := struct {{
        clock64 timestamp_begin; clock64 timestamp_end; u64 content_size; u64 packet_size;
        u64 packet_seq_num; u64 events_discarded; u64 cpu_id;
    }};
    event.header := struct {{ u32 id; clock64 timestamp; }};
    event.context := struct {{ u32 _vpid; u32 _vtid; {stack} }};
}};
"""
OUR_CONTEXT = """
    enum : u8 { "_none" = 0, "_uint64" = 8, "_string" = 11 } __app_callstack_id_tag;
    variant <__app_callstack_id_tag> { struct { } _none; u64 _uint64; string _string; }
        __app_callstack_id;"""
KERNEL_CONTEXT = "u32 __callstack_user_length; u64 _callstack_user[__callstack_user_length];"
BEGINNING = 1_700_000_000 * 10**9
PACKET_HEADER = struct.Struct("<I16sIQ7Q")


def encode_text(text):
    return text.encode(errors="surrogateescape") + b"\0"


def encode_stack(stack):
    if isinstance(stack, list):
        return struct.pack(f"<I{len(stack)}Q", len(stack), *stack)
    if isinstance(stack, int):
        return struct.pack("<BQ", 8, stack)
    return b"\0" if stack is None else b"\x0b" + encode_text(stack)


def encode_field(name, value):
    """Returns the declaration and the bytes."""
    if isinstance(value, str):
        return f"string _{name};", encode_text(value)
    if isinstance(value, bytes):
        declaration = f"u32 __{name}_length; u8 _{name}[__{name}_length];"
        return declaration, struct.pack("<I", len(value)) + value
    return f"u64 _{name};", struct.pack("<Q", value)


class TraceWriter:
    """Unless given a time, each event comes a microsecond after the last."""

    def __init__(self, path, host="alpha", kernel=False):
        self.path, self.host, self.kernel = path, host, kernel
        self.uuid = uuid.uuid4()
        self.classes = {}
        self.streams = {}
        self.time = 0

    def event(self, name, stack=None, pid=100, tid=None, cpu=0, time=None, **fields):
        self.time = self.time + 1000 if time is None else time
        encoded = [encode_field(*field) for field in fields.items()]
        declarations = " ".join(declaration for declaration, _ in encoded)
        number = self.classes.setdefault(name, (len(self.classes), declarations))[0]
        head = struct.pack("<IQII", number, self.time, pid, tid or pid)
        body = head + encode_stack(stack) + b"".join(data for _, data in encoded)
        self.streams.setdefault(cpu, []).append((self.time, body))

    def malloc(self, size, ptr, stack="main", **options):
        self.event("lttng_ust_libc:malloc", stack, size=size, ptr=ptr, **options)

    def realloc(self, in_ptr, size, ptr, stack="main", **options):
        self.event("lttng_ust_libc:realloc", stack, in_ptr=in_ptr, size=size, ptr=ptr, **options)

    def free(self, ptr, **options):
        self.event("lttng_ust_libc:free", ptr=ptr, **options)

    def process(self, image=1, parent_pid=1, format=1, **options):
        fields = {"image": image, "parent_pid": parent_pid, "format": format}
        self.event("lttng_ust_callstack:process", **fields, **options)

    def module(self, path, start, build_id, size=1 << 28, **options):
        fields = {"start": start, "size": size, "bias": start, "path": str(path)}
        self.event("lttng_ust_callstack:module", **fields, build_id=build_id, **options)

    def packet(self, cpu, begin, end, content, sequence, lost):
        bits = 8 * (PACKET_HEADER.size + len(content))
        context = (begin, end, bits, bits, sequence, lost, cpu)
        return PACKET_HEADER.pack(0xC1FC1FC1, self.uuid.bytes, 0, cpu, *context) + content

    def save(self, lost_events=0, overwritten_cpus=(), earlier_counts=()):
        """earlier_counts are of lost events too, each in an empty packet before the last."""
        self.path.mkdir(parents=True)
        metadata = METADATA.format(
            uuid=self.uuid,
            domain="kernel" if self.kernel else "ust",
            host=self.host,
            offset=BEGINNING,
            stack=KERNEL_CONTEXT if self.kernel else OUR_CONTEXT,
        )
        for name, (number, fields) in self.classes.items():
            metadata += f'event {{ name = "{name}"; id = {number}; stream_id = 0; '
            metadata += f"fields := struct {{ {fields} }}; }};\n"
        (self.path / "metadata").write_text(metadata)
        for cpu, events in self.streams.items():
            first = 5 if cpu in overwritten_cpus else 0
            content = b"".join(body for _, body in events)
            packets = self.packet(cpu, events[0][0], self.time, content, first, 0)
            for number, lost in enumerate([*earlier_counts, lost_events], first + 1):
                packets += self.packet(cpu, self.time, self.time, b"", number, lost)
            (self.path / f"channel_{cpu}").write_bytes(packets)
        return self.path
