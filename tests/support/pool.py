# SPDX-License-Identifier: MIT
"""Runs the packer without record, and writes records to its pool as recorded threads would."""

import itertools
import mmap
import os
import socket
import struct
import subprocess
import time
from dataclasses import dataclass

from support.daemon import wait_until
from support.packed import EVENTS
from support.product import SOURCE

START, PAUSE, RESUME, TELL_GAP, TELL_PROGRESS = range(5)
FREE, OPEN, BUSY = range(3)
IS_LONG, IS_ALONE = 0x10, 0x20
SLAB_COUNT = 64
LARGEST_EVENT = 16 << 10
BUFFERS = ("--blocking-timeout=inf", "--subbuf-size=32K", "--num-subbuf=8")


def record(kind, body):
    """Its time is now, and later than the last record's."""
    first = time.monotonic_ns() // 8 << 6 | kind
    return struct.pack("=Q", first) + body


def padded(data):
    return data + bytes(-len(data) % 8)


def malloc(block, size, stack, flags=0):
    return record(1 | flags, struct.pack("=QQ", block, size << 28 | stack))


def free(block, flags=0):
    return record(flags, struct.pack("=Q", block))


def long_call(kind, block, size=0, extra=0, stack=0, error=0):
    return record(kind | IS_LONG, struct.pack("=4Q", block, size, extra, error << 32 | stack))


def definition(number, *frames, end=0):
    return record(15, struct.pack(f"=IHH{len(frames)}Q", number, len(frames), end, *frames))


def event(name, *numbers, stack=0, text="", array=b""):
    kind = [each[0] for each in EVENTS].index(name)
    head = struct.pack("=IBBHH6x", stack, kind, len(numbers), len(text), len(array))
    body = b"".join(struct.pack("=Q", number % (1 << 64)) for number in numbers)
    return record(14, head + body + padded(text.encode()) + padded(array))


@dataclass
class Thread:
    """By default it is the test's own, and so is alive."""

    process: int = 1
    pid: int = os.getpid()
    tid: int = os.getpid()
    name: str = "player"

    def announce(self):
        return event(":process", self.process, 1, 3, self.process, 4096, 0)


class Packer:
    """A session with the packer in it, until finish."""

    def __init__(self, daemon, build, sources, has_parts=False, ring_bytes=0, more_channels=None):
        program = build.native("reader/pool_layout.c", flags=(f"-I{SOURCE}/src",))
        lines = subprocess.check_output([program], text=True).splitlines()
        self.at = {name: int(value) for name, value in map(str.split, lines)}
        self.sequence = itertools.count(1)
        self.daemon = daemon
        self.session = daemon.create(*(["--snapshot"] if ring_bytes else []))
        self.where = ("-u", "-s", self.session.name)
        buffers = BUFFERS[1:] if ring_bytes else (*BUFFERS, "--buffers-pid")
        daemon.lttng("enable-channel", *self.where, *buffers, "packed")
        names = [f"lttng_ust_callstack_packs:{name}" for name in sources.split()]
        names = ",".join(["lttng_ust_callstack_packed:*", *names])
        daemon.lttng("enable-event", *self.where, "-c", "packed", names)
        if more_channels:
            more_channels(self.session)
        self.session.start()
        self.start_process()
        self.order(START, has_parts=has_parts, ring_bytes=ring_bytes)

    def start_process(self):
        self.pool = os.memfd_create("pool")
        os.ftruncate(self.pool, self.at["slabs"] + SLAB_COUNT * self.at["slab_size"])
        self.memory = mmap.mmap(self.pool, 0)
        struct.pack_into("=I", self.memory, self.at["pool.slabs_used"], SLAB_COUNT)
        self.socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.socket.settimeout(60)
        program = next(self.daemon.product.lib.rglob("lttng-callstack-packer"))
        with theirs:
            self.process = self.daemon.spawn([program], preload=(), stdin=theirs)

    def order(self, command, has_parts=0, ring_bytes=0, begins_part=0, cause="", cure=""):
        """Returns the progress: bytes, and events of the program."""
        order = bytearray(self.at["order_size"])
        struct.pack_into(
            "IBIQB", order, 0, command, has_parts, LARGEST_EVENT, ring_bytes, begins_part
        )
        for name, text in (("cause", cause), ("cure", cure)):
            struct.pack_into(f"{len(text)}s", order, self.at[name], text.encode())
        socket.send_fds(self.socket, [order], [self.pool] if command == START else [])
        return self.await_answer()

    def await_answer(self):
        while not (answer := struct.unpack("=QQQ", self.socket.recv(24)))[2]:
            pass
        return answer[:2]

    def place_of(self, slab):
        return self.at["slabs"] + slab * self.at["slab_size"]

    def use_of(self, slab):
        return struct.unpack_from("=Q", self.memory, self.place_of(slab))[0] & 3

    def fill(self, slab, thread, records, use=OPEN):
        """The state is written last, and in one store."""
        place, words = self.place_of(slab), b"".join(records)
        assert self.at["words"] + len(words) <= self.at["slab_size"]
        namespace = os.stat("/proc/self/ns/pid").st_ino
        header = (thread.process, next(self.sequence), namespace, thread.pid, thread.tid)
        self.memory[place + 12 : place + 56] = struct.pack(
            "=IQQii16s", *header, thread.name.encode()
        )
        self.memory[place + self.at["words"] : place + self.at["words"] + len(words)] = words
        with memoryview(self.memory).cast("Q") as view:
            view[place // 8] = len(words) // 8 << 2 | use

    def write(self, thread, *records):
        """Returns when the packer has taken them."""
        self.fill(0, thread, records)
        wait_until(lambda: self.use_of(0) == FREE, "the packer frees the slab")

    def flush(self):
        self.order(PAUSE)
        self.order(RESUME)

    def between_parts(self, *command):
        self.order(PAUSE)
        self.daemon.lttng(*command)
        self.order(RESUME, begins_part=1)

    def finish(self):
        """Returns the trace's path."""
        self.socket.shutdown(socket.SHUT_WR)
        self.await_answer()
        assert self.process.communicate(timeout=60) == ("", "") and self.process.returncode == 0
        assert self.memory[self.at["state.is_over"]]
        return self.session.finish()

    def close(self):
        self.socket.close()
        os.close(self.pool)
        self.process.kill()
        self.process.wait()
