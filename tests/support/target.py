# SPDX-License-Identifier: MIT
"""The machine that traced programs are built for: this one, or one that qemu-user emulates.

CALLSTACK_TARGET names the other's toolchain, such as aarch64-linux-gnu, and CALLSTACK_SYSROOT its
files, which every user must be able to read. CALLSTACK_TARGET_CFLAGS go into each of its programs.
"""

import os
import platform
import shlex
import shutil
from pathlib import Path

import pytest


class Target:
    @property
    def is_arm32(self):
        return self.machine.startswith("arm")

    @property
    def table_flags(self):
        """Only on 32-bit ARM does C code lack unwind tables by default."""
        return ["-funwind-tables"] if self.is_arm32 else []


class NativeTarget(Target):
    machine = platform.machine()

    def compiler(self, name):
        return [name, *self.table_flags]

    def file(self, path):
        """Where this machine has a file that a traced program knows by this path."""
        return path

    def launch(self, command, env):
        """The command and the environment that run a program of the target."""
        return command, env

    def daemon_options(self, home):
        return []


class EmulatedTarget(Target):
    def __init__(self, triplet, sysroot, flags):
        self.triplet = triplet
        self.sysroot = sysroot
        self.flags = flags
        self.machine = triplet.split("-")[0]
        # Signing return addresses by the architected cipher is very slow in software.
        processor = ["-cpu", "max,pauth-impdef=on"] if self.machine == "aarch64" else []
        qemu = f"qemu-{self.machine}"
        self.emulator = [shutil.which(qemu) or qemu, *processor, "-L", str(sysroot)]

    def compiler(self, name):
        is_clang = name.startswith("clang")
        driver = [name, f"--target={self.triplet}"] if is_clang else [f"{self.triplet}-{name}"]
        return [*driver, f"--sysroot={self.sysroot}", *self.table_flags, *self.flags]

    def file(self, path):
        inside = Path(f"{self.sysroot}{path}")
        return str(inside) if inside.exists() else path

    def launch(self, command, env):
        """The loader's variables are for the program, and must not act on the emulator."""
        loader = {name: value for name, value in env.items() if name.startswith("LD_")}
        settings = [word for name, value in loader.items() for word in ("-E", f"{name}={value}")]
        others = {name: value for name, value in env.items() if name not in loader}
        return [*self.emulator, *settings, self.file(command[0]), *command[1:]], others

    def daemon_options(self, home):
        """The consumer shares its buffers with programs, so it must be of their architecture."""
        consumer = next((self.sysroot / "usr" / "lib").rglob("lttng-consumerd"))
        script = home / "consumer"
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*self.emulator, str(consumer)])} "$@"\n')
        script.chmod(0o755)
        return [f"--consumerd32-path={script}", f"--consumerd64-path={script}"]


def chosen_target():
    if not os.environ.get("CALLSTACK_TARGET"):
        return NativeTarget()
    flags = shlex.split(os.environ.get("CALLSTACK_TARGET_CFLAGS", ""))
    sysroot = Path(os.environ["CALLSTACK_SYSROOT"])
    return EmulatedTarget(os.environ["CALLSTACK_TARGET"], sysroot, flags)


TARGET = chosen_target()

libgcc_leaves_lttng = pytest.mark.skipif(
    TARGET.is_arm32,
    reason="libgcc cannot unwind lttng-ust's own events on 32-bit ARM: e2e/armhf tests them",
)
