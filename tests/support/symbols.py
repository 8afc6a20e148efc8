# SPDX-License-Identifier: MIT
"""Function names by readelf, to check the provider's against."""

import bisect
import functools
import re
import subprocess

FUNCTION = re.compile(r"^ *\d+: (\w+) +(\w+) (?:FUNC|IFUNC) +\w+ +\w+ +\d+ (\S+)", re.M)


def readelf(*arguments):
    return subprocess.run(
        ["readelf", "--wide", *arguments], check=True, capture_output=True, text=True
    ).stdout


class Symbols:
    """The functions of a file's .symtab, or else of its .dynsym."""

    def __init__(self, path):
        listing = readelf("--file-header", "--syms", path)
        last_table = listing.split("Symbol table")[-1]
        # The low bit of an ARM function's address says that it is Thumb code.
        mask = ~1 if re.search(r"Machine: +ARM\n", listing) else ~0
        self.functions = sorted(
            (int(start, 16) & mask, (int(start, 16) & mask) + int(size, 0), name)
            for start, size, name in FUNCTION.findall(last_table)
        )
        self.names = {name for _, _, name in self.functions}
        self.longest = max((end - start for start, end, _ in self.functions), default=0)

    @functools.lru_cache(maxsize=None)
    def at(self, offset):
        """Every name of the code there, with and without its version."""
        first = bisect.bisect(self.functions, (offset - self.longest,))
        last = bisect.bisect(self.functions, (offset + 1,))
        found = {name for _, end, name in self.functions[first:last] if offset < end}
        return found | {name.split("@")[0] for name in found}


@functools.lru_cache(maxsize=None)
def symbols_of(path):
    return Symbols(path)


@functools.lru_cache(maxsize=None)
def entry_of(path):
    return int(re.search(r"Entry point address: +(\w+)", readelf("--file-header", path))[1], 16)
