# SPDX-License-Identifier: MIT
"""The library that record preloads into its private daemon."""

import errno
import platform
import socket
import subprocess
import sys

import pytest


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only there has timer_settime changed")
def test_timers_work_where_rtld_next_gives_the_oldest_version(product, build):
    ours = product.lib / "lttng-ust-callstack" / "lttng-callstack-daemon.so"
    preload = f"{ours}:{build.library('record/old_dlsym.c')}"
    program = build("record/closing_timer.c", libs=("-lrt",))
    assert subprocess.run([program], env={"LD_PRELOAD": preload}).returncode == 0


def test_a_private_daemon_reaches_no_socket_of_another(product, workdir):
    ours = product.lib / "lttng-ust-callstack" / "lttng-callstack-daemon.so"
    script = "import socket, sys; print(socket.socket(socket.AF_UNIX).connect_ex(sys.argv[1]))"
    env = {"LD_PRELOAD": str(ours), "LTTNG_HOME": str(workdir / "home")}
    for directory, error in (("run/lttng", errno.ENOENT), ("home/lttng", 0)):
        (workdir / directory).mkdir(parents=True)
        path = str(workdir / directory / "sessiond-notification")
        with socket.create_server(path, family=socket.AF_UNIX):
            command = [sys.executable, "-c", script, path]
            assert int(subprocess.check_output(command, env=env)) == error
