"""Usage: trace_seeds.py metadata|streams FOLDER. Writes the first inputs of that fuzzer."""

import sys
import tempfile
from pathlib import Path

from support.ctf import TraceWriter
from support.kept_traces import unpack_kept
from support.random_trace import RandomTrace

SEPARATOR = b"<next file>"
LONGEST_STREAM = 3000


def make_traces(folder):
    unpack_kept("format1", folder / "kept")
    for seed in range(16):
        RandomTrace(seed).save(folder / f"made{seed}", as_ctf2=seed % 2)
    kernel = TraceWriter(folder / "kernel", kernel=True)
    kernel.event("page_fault", [0x1000, 0x2000], address=1)
    kernel.save()


def main(kind, corpus):
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        make_traces(Path(scratch))
        for number, metadata in enumerate(sorted(Path(scratch).rglob("metadata"))):
            streams = sorted(metadata.parent.glob("*_[0-9]"))[-2:] if kind == "streams" else []
            beginnings = [stream.read_bytes()[:LONGEST_STREAM] for stream in streams]
            content = SEPARATOR.join([metadata.read_bytes(), *beginnings])
            (corpus / f"seed{number}").write_bytes(content)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
