# SPDX-License-Identifier: MIT
"""The product under test, installed away from the build tree."""

import fcntl
import ctypes.util
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
GLIBC = tuple(map(int, os.confstr("CS_GNU_LIBC_VERSION").split()[1].split(".")[:2]))
PROVIDER = "liblttng-ust-callstack.so"
PRELOAD = "liblttng-ust-callstack-preload.so"
MIMALLOC = ctypes.util.find_library("mimalloc") or "libmimalloc.so.2"
LIBC_WRAPPER = "liblttng-ust-libc-wrapper.so"


def make_install(build_dir, destination):
    # One install at a time: parallel workers share the build tree.
    with open(build_dir / "Makefile") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(
            ["make", "-s", "-C", build_dir, "install", f"DESTDIR={destination}"],
            check=True,
            stdout=subprocess.DEVNULL,
            env={key: value for key, value in os.environ.items() if "MAKE" not in key},
            umask=0o022,
        )


@dataclass
class Product:
    prefix: Path
    lib: Path
    build_dir: Path

    @classmethod
    def install(cls, build_dir, destination):
        if "CALLSTACK_INSTALLED" in os.environ:
            shutil.copytree(os.environ["CALLSTACK_INSTALLED"], destination, symlinks=True)
        else:
            make_install(build_dir, destination)
        lib = next(destination.rglob(PROVIDER)).parent
        prefix = next(destination.rglob("include")).parent
        product = cls(prefix, lib, build_dir)
        # Libraries that are built with a sanitizer cannot be preloaded, so only the tool is.
        if "CALLSTACK_SANITIZED_TOOL" in os.environ:
            shutil.copy(os.environ["CALLSTACK_SANITIZED_TOOL"], product.tool)
        return product

    @property
    def has_own_walker(self):
        return "#define NATIVE_WALKER 1" in (self.build_dir / "config.h").read_text()

    @property
    def tool(self):
        return self.prefix / "bin" / "lttng-callstack"

    @property
    def provider(self):
        return self.lib / PROVIDER
