"""The library that record preloads into its private daemon."""

import platform
import subprocess

import pytest


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only there has timer_settime changed")
def test_timers_work_where_rtld_next_gives_the_oldest_version(product, build):
    ours = product.lib / "lttng-ust-callstack" / "lttng-callstack-daemon.so"
    preload = f"{ours}:{build.library('record/old_dlsym.c')}"
    program = build("record/closing_timer.c", libs=("-lrt",))
    assert subprocess.run([program], env={"LD_PRELOAD": preload}).returncode == 0
