# SPDX-License-Identifier: MIT
"""Keeps the tests from the files that earlier tracing left: see doctor/check_leftovers.c."""

import ctypes
import os
import re
from contextlib import suppress
from pathlib import Path

SHARED_MEMORY = Path("/dev/shm")
CLONE_NEWNS, CLONE_NEWUSER = 0x20000, 0x10000000
MS_REC, MS_SLAVE = 0x4000, 0x80000


def harmful_files(uids):
    """Those that keep one of these users from tracing."""
    found = []
    for path in SHARED_MEMORY.glob("lttng-ust-wait-*"):
        name = re.fullmatch(r"lttng-ust-wait-\d+-(\d+)", path.name)
        if name and int(name[1]) in uids:
            with suppress(FileNotFoundError):
                status = path.lstat()
                if status.st_uid != int(name[1]) or not status.st_mode & 0o400:
                    found.append(path)
    return found


def use_own_shared_memory():
    """Gives this process and its children an empty /dev/shm. Returns whether that was allowed."""
    libc, uid, gid = ctypes.CDLL(None), os.geteuid(), os.getegid()
    if libc.unshare(CLONE_NEWNS | (CLONE_NEWUSER if uid else 0)):
        return False
    if uid:
        maps = {"setgroups": "deny", "uid_map": f"{uid} {uid} 1", "gid_map": f"{gid} {gid} 1"}
        for name, text in maps.items():
            Path("/proc/self", name).write_text(text)
    return not (
        libc.mount(None, b"/", None, ctypes.c_ulong(MS_REC | MS_SLAVE), None)
        or libc.mount(b"tmpfs", bytes(SHARED_MEMORY), b"tmpfs", ctypes.c_ulong(0), None)
    )


def avoid_leftovers(uids):
    """Returns the harmful files that could be neither hidden nor, failing that, removed."""
    if harmful_files(uids):
        with suppress(OSError):
            use_own_shared_memory()
    for path in harmful_files(uids):
        with suppress(OSError):
            path.unlink()
    return harmful_files(uids)
