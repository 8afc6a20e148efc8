# SPDX-License-Identifier: MIT
"""Compiles the programs in tests/apps on demand, once for each set of flags."""

import hashlib
import os
import subprocess

from support.product import SOURCE
from support.target import TARGET, NativeTarget

APPS = SOURCE / "tests" / "apps"
# Those that a platform's compiler has by default.
PLATFORM_FLAGS = os.environ.get("CALLSTACK_TEST_CFLAGS", "").split()
# glibc has these apart from libc before 2.34.
LIBC_PARTS = ("-Wl,--as-needed", "-ldl", "-lrt", "-lutil")


class Builder:
    def __init__(self, directory, target=TARGET):
        self.directory = directory
        self.target = target
        self.directory.mkdir(exist_ok=True)

    @property
    def native(self):
        """Builds programs that are not traced, and so run on this machine."""
        return Builder(self.directory, NativeTarget())

    def __call__(self, *sources, flags=("-O2",), libs=(), compiler=None, name=None):
        """Returns the output's path. Sources are relative to tests/apps, or built objects."""
        paths = [APPS / source for source in sources]
        compiler = compiler or ("g++" if any(path.suffix == ".cpp" for path in paths) else "gcc")
        usual = ("-g", "-D_GNU_SOURCE", "-pthread", f"-I{APPS}", *PLATFORM_FLAGS)
        command = [*self.target.compiler(compiler), *usual, *flags, *paths, *libs]
        command += () if "-c" in flags or "-nostdlib" in (*flags, *libs) else LIBC_PARTS
        directory = self.directory / hashlib.sha1(repr(command).encode()).hexdigest()[:12]
        output = directory / (name or paths[0].stem)
        if not output.exists():
            directory.mkdir(exist_ok=True)
            subprocess.run([*command, "-o", output], check=True, umask=0o022)
        return output

    def library(self, *sources, flags=("-O2",), name=None, **options):
        name = name or f"lib{(APPS / sources[0]).stem}.so"
        return self(*sources, flags=(*flags, "-shared", "-fPIC"), name=name, **options)

    def traced(self, *sources, libs=(), **options):
        """A program that can fire the tracepoint of tests/apps/mark.h."""
        probe = self("mark.c", flags=("-O2", "-fPIC", "-c"), name="mark.o")
        return self(*sources, probe, libs=(*libs, "-llttng-ust", "-ldl"), **options)

    def untraced(self, *sources, flags=("-O2",), **options):
        """The same program with no lttng-ust of its own."""
        return self(*sources, flags=(*flags, "-DWITHOUT_LTTNG"), **options)
