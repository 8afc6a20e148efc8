# SPDX-License-Identifier: MIT
"""Usage: trace_seeds.py metadata|packed|streams DIR. Writes the first inputs of that fuzzer."""

import sys
import tempfile
from pathlib import Path

from support import pool
from support.ctf import TraceWriter
from support.kept_traces import unpack_kept
from support.random_trace import RandomTrace

SEPARATOR = b"<next file>"
LONGEST_STREAM = 3000


def make_traces(directory):
    unpack_kept("format1", directory / "kept")
    for seed in range(16):
        RandomTrace(seed).save(directory / f"made{seed}", as_ctf2=seed % 2)
    kernel = TraceWriter(directory / "kernel", kernel=True)
    kernel.event("page_fault", [0x1000, 0x2000], address=1)
    kernel.save()


def packed_seeds():
    """In the forms that trace_packed.c lists: columns, and a pool with parts and without."""
    run = bytes([1, 0, 7, 7, 1, 65, 2, 2, 1])
    columns = [run, [1, 1, 0, 0], [1, 2, 0, 0, 1, 64], [0x21, 2, 24, 0], [0, 2], [2], [3], [9]]
    slabs = [
        pool.Thread().announce() + pool.definition(1, 0x1010) + pool.malloc(16, 24, 1),
        pool.event(":module", 0x1000, 0x1000, 0, text="/a") + pool.long_call(3, 32, 8, 16, 1),
        pool.event("_sample:restate_begin", 1, 0) + pool.event("_sample:alloc", 8, 16, 1, stack=1),
        pool.event(":module", 0x1000, 0x1000, 0, text="/b") + pool.event("_name:thread", text="c"),
        pool.event("_sample:free", 16, 0) + pool.free(32) + pool.event(":end", 0),
    ]
    for form, pieces in ((2, columns), (3, slabs), (7, slabs)):
        yield bytes([form]) + b"".join(bytes([len(piece), *piece]) for piece in pieces)


def main(kind, corpus):
    corpus.mkdir(parents=True, exist_ok=True)
    if kind == "packed":
        for number, content in enumerate(packed_seeds()):
            (corpus / f"seed{number}").write_bytes(content)
        return
    with tempfile.TemporaryDirectory() as scratch:
        make_traces(Path(scratch))
        for number, metadata in enumerate(sorted(Path(scratch).rglob("metadata"))):
            streams = sorted(metadata.parent.glob("*_[0-9]"))[-2:] if kind == "streams" else []
            beginnings = [stream.read_bytes()[:LONGEST_STREAM] for stream in streams]
            content = SEPARATOR.join([metadata.read_bytes(), *beginnings])
            (corpus / f"seed{number}").write_bytes(content)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
