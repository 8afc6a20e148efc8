# SPDX-License-Identifier: MIT
"""Each function that a library has is hooked, or is known to need no hook.

On the newest platform this notices a function that an allocator or glibc has gained. Hook it, or
add it to harmless_exports.txt if it neither allocates, maps, waits, nor starts or ends a process.
"""

import re
import subprocess
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from support.product import MIMALLOC

OLDEST_GLIBC = (2, 31)
LIST = Path(__file__).with_name("harmless_exports.txt").read_text()
HARMLESS = re.sub(r"#.*", "", LIST).split()


def exported_functions(soname):
    """Each name, with the first version of glibc that had it."""
    path = subprocess.check_output(["gcc", f"-print-file-name={soname}"], text=True).strip()
    symbols = subprocess.check_output(["readelf", "--dyn-syms", "--wide", path], text=True)
    found = {}
    for name, version in re.findall(r"FUNC +\w+ +\w+ +\d+ (\w+)(?:@+GLIBC_(\S+))?", symbols):
        number = tuple(map(int, re.findall(r"\d+", version)))
        found[name] = min(number, found.get(name, number))
    return found


def assert_explained(tool, build, soname, names):
    script = f'LD_PRELOAD="$LD_PRELOAD {soname}" exec "$@"'
    command = ("sh", "-c", script, "sh", build("record/unhooked.c", libs=("-ldl",)), soname, *names)
    unhooked = tool.record("--heap", "--mmap", "--waits", "--", *command).result.stdout.split()
    assert len(unhooked) < len(names)
    new = [name for name in unhooked if not any(fnmatchcase(name, each) for each in HARMLESS)]
    assert not new, " ".join(sorted(new))


@pytest.mark.parametrize("soname", ["libjemalloc.so.2", "libtcmalloc_minimal.so.4", MIMALLOC])
def test_an_allocators_functions(tool, build, soname):
    assert_explained(tool, build, soname, list(exported_functions(soname)))


def test_the_functions_that_glibc_has_gained(tool, build):
    gained = [name for name, born in exported_functions("libc.so.6").items() if born > OLDEST_GLIBC]
    assert_explained(tool, build, "libc.so.6", ["malloc", *gained])
