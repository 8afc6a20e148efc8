# SPDX-License-Identifier: MIT
"""Makes up a trace from a seed: odd layouts and values, the same in CTF 1.8 and in CTF 2."""

import json
import random
import struct
import uuid
from dataclasses import dataclass, field

ORIGINS = {"header": "event-record-header", "context": "event-record-common-context"}
ROLES = {
    "magic": "packet-magic-number",
    "stream_id": "data-stream-class-id",
    "stream_instance_id": "data-stream-id",
    "timestamp_begin": "default-clock-timestamp",
    "timestamp_end": "packet-end-default-clock-timestamp",
    "content_size": "packet-content-length",
    "packet_size": "packet-total-length",
    "packet_seq_num": "packet-sequence-number",
    "events_discarded": "discarded-event-record-counter-snapshot",
    "id": "event-record-class-id",
    "timestamp": "default-clock-timestamp",
}


class Bits:
    def __init__(self):
        self.bytes, self.count = bytearray(), 0

    def align(self, alignment):
        self.count += -self.count % alignment
        self.bytes += bytes((self.count + 7) // 8 - len(self.bytes))

    def add(self, value, size, order):
        used = self.count % 8
        length = (used + size + 7) // 8
        value &= (1 << size) - 1
        value <<= used if order == "little" else 8 * length - used - size
        new = bytearray(value.to_bytes(length, order))
        if used:
            new[0] |= self.bytes.pop()
        self.bytes += new
        self.count += size

    def add_bytes(self, data):
        self.align(8)
        self.bytes += data
        self.count += 8 * len(data)


@dataclass
class Place:
    """Where a field is declared."""

    scope: str
    path: tuple = ()

    def of(self, name):
        return Place(self.scope, (*self.path, name))

    def location(self, sibling):
        origin = ORIGINS.get(self.scope, "event-record-payload")
        return {"origin": origin, "path": [*self.path[:-1], sibling]}


@dataclass
class Number:
    size: int
    alignment: int
    order: str
    signed: bool = False
    base: int = 10
    labels: dict = field(default_factory=dict)  # each has its lowest and highest value
    is_real: bool = False

    def tsdl(self, name):
        common = f"align = {self.alignment}; byte_order = {self.order[0]}e;"
        if self.is_real:
            exponent, mantissa = (8, 24) if self.size == 32 else (11, 53)
            digits = f"exp_dig = {exponent}; mant_dig = {mantissa};"
            return f"floating_point {{ {digits} {common} }} {name}"
        common += " map = clock.monotonic.value;" * name.startswith("timestamp")
        text = f"integer {{ size = {self.size}; signed = {self.signed:d}; base = {self.base}; "
        text += f"{common} }}"
        labels = ", ".join(
            f'"{key}" = {low} ... {high}' for key, (low, high) in self.labels.items()
        )
        return f"enum : {text} {{ {labels} }} {name}" if labels else f"{text} {name}"

    def json(self, place):
        kind = (
            "floating-point-number" if self.is_real else "un" * (not self.signed) + "signed-integer"
        )
        result = {"type": f"fixed-length-{kind}", "length": self.size, "alignment": self.alignment}
        result["byte-order"] = f"{self.order}-endian"
        if not self.is_real:
            result["preferred-display-base"] = self.base
        if self.labels:
            result["mappings"] = {label: [list(ends)] for label, ends in self.labels.items()}
        if place.path[-1] in ROLES:
            result["roles"] = [ROLES[place.path[-1]]]
        return result

    def make(self, chance, siblings):
        if self.is_real:
            value = chance.choice([0.5, -1e20, float("inf"), chance.random()])
            return int.from_bytes(struct.pack("<f" if self.size == 32 else "<d", value), "little")
        if self.labels:
            return chance.randint(*chance.choice(list(self.labels.values())))
        return chance.choice([-1, 0, chance.getrandbits(self.size), chance.getrandbits(self.size)])

    def write(self, out, value, siblings):
        out.align(self.alignment)
        out.add(value, self.size, self.order)


class Length(Number):
    def make(self, chance, siblings):
        return chance.choice([0, 1, 2, 5])


def make_text(chance, size):
    return bytes(chance.choices(b"abc xyz", k=size))


class String:
    alignment = 8

    def tsdl(self, name):
        return f"string {name}"

    def json(self, place):
        return {"type": "null-terminated-string"}

    def make(self, chance, siblings):
        # Now and then, more than a reader takes from a file at once.
        return make_text(chance, 70000 if chance.random() < 0.003 else chance.randrange(20))

    def write(self, out, value, siblings):
        out.add_bytes(value + b"\0")


def spelt(name):
    return name if name in (*ROLES, "uuid", "v") else "_" + name.translate({36: 95, 46: 95, 58: 95})


@dataclass
class Array:
    element: object  # or "string" or "blob"
    length: object  # a number, or a sibling's name

    @property
    def alignment(self):
        return 8 if isinstance(self.element, str) else self.element.alignment

    def tsdl(self, name):
        name += f"[{self.length if isinstance(self.length, int) else spelt(self.length)}]"
        if not isinstance(self.element, str):
            return self.element.tsdl(name)
        detail = "encoding = UTF8" if self.element == "string" else "base = 16"
        return f"integer {{ size = 8; align = 8; {detail}; }} {name}"

    def json(self, place):
        kind = self.element if isinstance(self.element, str) else "array"
        if isinstance(self.length, int):
            result = {"type": f"static-length-{kind}", "length": self.length}
        else:
            location = place.location(self.length)
            result = {"type": f"dynamic-length-{kind}", "length-field-location": location}
        if kind == "array":
            result["element-field-class"] = self.element.json(place)
        return result

    def make(self, chance, siblings):
        length = siblings.get(self.length, self.length)
        if self.element == "string":
            return make_text(chance, chance.randint(0, length)).ljust(length, b"\0")
        if self.element == "blob":
            return chance.randbytes(length)
        return [self.element.make(chance, {}) for _ in range(length)]

    def write(self, out, value, siblings):
        out.align(self.alignment)
        if isinstance(value, bytes):
            return out.add_bytes(value)
        for item in value:
            self.element.write(out, item, {})


@dataclass
class Variant:
    selector: str
    labels: dict
    options: dict
    alignment = 1

    def tsdl(self, name):
        options = " ".join(f"{option.tsdl(label)};" for label, option in self.options.items())
        return f"variant <{spelt(self.selector)}> {{ {options} }} {name}"

    def json(self, place):
        options = [
            {"name": name, "field-class": option.json(place)}
            | {"selector-field-ranges": [list(self.labels[name])]}
            for name, option in self.options.items()
        ]
        location = place.location(self.selector)
        return {"type": "variant", "selector-field-location": location, "options": options}

    def chosen(self, siblings):
        value = siblings[self.selector]
        return next(self.options[key] for key, (a, b) in self.labels.items() if a <= value <= b)

    def make(self, chance, siblings):
        return self.chosen(siblings).make(chance, {})

    def write(self, out, value, siblings):
        self.chosen(siblings).write(out, value, {})


@dataclass
class Structure:
    members: dict
    least_alignment: int = 8

    @property
    def alignment(self):
        return max([self.least_alignment, *(member.alignment for member in self.members.values())])

    def tsdl(self, name):
        members = " ".join(f"{each.tsdl(spelt(key))};" for key, each in self.members.items())
        return f"struct {{ {members} }} align({self.least_alignment}) {name}"

    def json(self, place):
        members = [
            {"name": name, "field-class": member.json(place.of(name))}
            for name, member in self.members.items()
        ]
        return {"type": "structure", "member-classes": members} | {
            "minimum-alignment": self.least_alignment
        }

    def make(self, chance, siblings, **given):
        for name, member in self.members.items():
            if name not in given:
                given[name] = member.make(chance, given)
        return given

    def write(self, out, value, siblings):
        out.align(self.alignment)
        for name, member in self.members.items():
            member.write(out, value[name], value)


class RandomTrace:
    """After saving, it knows how many events there are, and how many were lost."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.order = chance.choice(["little", "big"])
        self.is_packed = chance.random() < 0.5
        self.frequency = chance.choice([10**9, 10**9, 10**6, 2_400_000_000])
        self.uuid = uuid.UUID(int=chance.getrandbits(128), version=4)
        header = {"magic": self.number(32), "uuid": Array("blob", 16)}
        if chance.random() < 0.3:
            del header["uuid"]
        self.header = Structure(header | self.numbers(stream_id=32, stream_instance_id=64).members)
        self.packet = self.numbers(
            timestamp_begin=64,
            timestamp_end=64,
            content_size=64,
            packet_size=64,
            packet_seq_num=64,
            events_discarded=chance.choice([32, 64]),
        )
        self.channels = [self.make_channel() for _ in range(chance.randint(1, 3))]
        self.events = self.lost_events = self.lost_packets = 0
        self.streams = {
            f"channel{number}_{cpu}": self.make_stream(number, cpu)
            for number in range(len(self.channels))
            for cpu in range(chance.randint(1, 3))
        }

    def number(self, size, kind=Number, **options):
        alignment = 1 if size % 8 else 8 if self.is_packed else size
        return kind(size, alignment, self.order, **options)

    def numbers(self, least_alignment=8, **sizes):
        return Structure({name: self.number(size) for name, size in sizes.items()}, least_alignment)

    def make_simple(self, depth):
        chance = self.chance
        size, signed = chance.choice([8, 16, 32, 64]), chance.random() < 0.5
        kinds = [
            lambda: self.number(size, signed=signed, base=chance.choice([10, 16])),
            lambda: Number(size, 8, chance.choice(["little", "big"]), signed),
            lambda: self.number(size, signed=True, labels={"low": (-9, -2), "_high": (7, 100)}),
            lambda: self.number(max(size, 32), is_real=True),
            lambda: self.numbers(few=3, some=9, many=20),
            String,
            lambda: Array(chance.choice(["string", "blob"]), chance.randint(1, 9)),
            lambda: Structure({"first": self.number(8), **self.make_members(depth + 1)}),
            lambda: Array(self.make_simple(depth + 1), chance.randint(1, 3)),
        ]
        return chance.choice(kinds if depth < 2 else kinds[:-2])()

    def make_members(self, depth=0):
        chance, members = self.chance, {}
        for name in [f"field{depth}_{number}" for number in range(chance.randrange(5))]:
            kind = chance.randrange(5)
            if kind == 0:
                members[f"_{name}_length"] = self.number(chance.choice([8, 32, 64]), Length)
                element = chance.choice(["string", "blob", self.make_simple(depth + 1)])
                members[name] = Array(element, f"_{name}_length")
            elif kind == 1:
                labels = {"one": (-3, 1), "other": (2, 2), "third": (20, 90)}
                members[f"{name}_tag"] = self.number(8, signed=True, labels=labels)
                options = {label: self.make_simple(depth + 1) for label in labels}
                members[name] = Variant(f"{name}_tag", labels, options)
            else:
                members[name] = self.make_simple(depth)
        return members

    def make_channel(self):
        id_size, time_size = self.chance.choice([(5, 27), (16, 32)])
        last = (1 << id_size) - 1
        labels = {"compact": (0, last - 1), "extended": (last, last)}
        options = {
            "compact": self.numbers(1, timestamp=time_size),
            "extended": self.numbers(id=32, timestamp=64),
        }
        header = {"id": self.number(id_size, labels=labels), "v": Variant("id", labels, options)}
        tags = {"none": (0, 0), "uint64": (8, 8), "text": (11, 11)}
        stacks = {"none": Structure({}, 1), "uint64": self.number(64), "text": String()}
        context = {
            **self.make_members(1),
            **self.numbers(vpid=32, vtid=32).members,
            "procname": Array("string", 4),
            "$app.callstack:id_tag": self.number(8, signed=True, labels=tags),
            "$app.callstack:id": Variant("$app.callstack:id_tag", tags, stacks),
        }
        events = {
            0: ("lttng_ust_libc:malloc", self.numbers(size=self.chance.choice([32, 64]), ptr=64)),
            1: ("lttng_ust_libc:free", self.numbers(ptr=64)),
        }
        for number in self.chance.sample([2, 15, 16, 30, 31, 500, 70000], 4):
            events[number] = (f"made_up:event{number}", Structure(self.make_members()))
        return Structure(header), Structure(context), events, last, time_size

    def write_event(self, out, channel, time, earlier):
        chance = self.chance
        header, context, events, last, time_size = channel
        number = chance.choice(list(events))
        is_compact = number < last and time - earlier < 1 << time_size
        details = {"id": number, "timestamp": time}
        header.write(out, {"id": number if is_compact else last, "v": details}, {})
        key = chance.randint(1, 4)
        tag, stack = chance.choice([(0, {}), (8, key), (11, b"#%d f%d main" % (key, key))])
        given = {"$app.callstack:id_tag": tag, "$app.callstack:id": stack}
        context.write(out, context.make(chance, {}, vpid=key % 2 + 1, vtid=key, **given), {})
        given = {"size": chance.randrange(999), "ptr": 16 * chance.randint(1, 20)}
        payload = events[number][1]
        payload.write(out, payload.make(chance, {}, **given), {})
        self.events += 1

    def write_head(self, out, number, cpu, **context):
        ids = {"magic": 0xC1FC1FC1, "stream_id": number, "stream_instance_id": cpu}
        self.header.write(out, ids | {"uuid": self.uuid.bytes}, {})
        self.packet.write(out, dict.fromkeys(self.packet.members, 0) | context, {})

    def make_stream(self, number, cpu):
        chance, stream = self.chance, b""
        time, sequence, lost = chance.randrange(1 << 28), 0, 0
        for index in range(chance.randint(1, 4)):
            out, head, begin = Bits(), Bits(), time
            self.write_head(out, number, cpu)
            for _ in range(chance.choice([0, 3, 40])):
                earlier, time = time, time + chance.getrandbits(chance.choice([1, 12, 26, 31, 33]))
                self.write_event(out, self.channels[number], time, earlier)
            content = out.count
            out.align(chance.choice([8, 8 * 4096]))
            if index and chance.random() < 0.2:
                lost, self.lost_events = lost + 7, self.lost_events + 7
            if index and chance.random() < 0.2:
                sequence, self.lost_packets = sequence + 2, self.lost_packets + 2
            times = {"timestamp_begin": begin, "timestamp_end": time}
            counts = {"packet_seq_num": sequence, "events_discarded": lost}
            sizes = {"content_size": content, "packet_size": out.count}
            self.write_head(head, number, cpu, **times, **counts, **sizes)
            stream += head.bytes + out.bytes[len(head.bytes) :]
            time, sequence = time + 1, sequence + 1
        return stream

    def tsdl(self):
        yield "/* CTF 1.8 */\n"
        yield f'trace {{ major = 1; minor = 8; uuid = "{self.uuid}"; byte_order = {self.order[0]}e;'
        yield f'packet.header := {self.header.tsdl("")}; }};\n'
        yield 'env { hostname = "made up"; };\n'
        yield f"clock {{ name = monotonic; freq = {self.frequency}; offset_s = 1700000000;"
        yield "offset = 12345; absolute = true; };\n"
        for number, (header, context, events, *_) in enumerate(self.channels):
            yield f'stream {{ id = {number}; packet.context := {self.packet.tsdl("")};'
            yield f'event.header := {header.tsdl("")}; event.context := {context.tsdl("")}; }};\n'
            for key, (name, payload) in events.items():
                yield f'event {{ name = "{name}"; id = {key}; stream_id = {number};'
                yield f'fields := {payload.tsdl("")}; }};\n'

    def fragments(self):
        yield {"type": "preamble", "version": 2, "uuid": list(self.uuid.bytes)}
        header = {"packet-header-field-class": self.header.json(Place("packet"))}
        yield {"type": "trace-class", "environment": {"hostname": "made up"}, **header}
        offset = {"offset-from-origin": {"seconds": 1700000000, "cycles": 12345}}
        clock = {"id": "monotonic", "frequency": self.frequency, "origin": "unix-epoch", **offset}
        yield {"type": "clock-class", **clock}
        for number, (header, context, events, *_) in enumerate(self.channels):
            yield {
                "type": "data-stream-class",
                "id": number,
                "default-clock-class-id": "monotonic",
                "packet-context-field-class": self.packet.json(Place("packet")),
                "event-record-header-field-class": header.json(Place("header")),
                "event-record-common-context-field-class": context.json(Place("context")),
            }
            for key, (name, payload) in events.items():
                ids = {"id": key, "data-stream-class-id": number, "name": name}
                fields = {"payload-field-class": payload.json(Place("payload"))}
                yield {"type": "event-record-class", **ids, **fields}

    def save(self, path, as_ctf2=False):
        path.mkdir(parents=True)
        ctf2 = (f"\x1e{json.dumps(fragment)}\n" for fragment in self.fragments())
        (path / "metadata").write_text("".join(ctf2 if as_ctf2 else self.tsdl()))
        for name, content in self.streams.items():
            (path / name).write_bytes(content)
        return path
