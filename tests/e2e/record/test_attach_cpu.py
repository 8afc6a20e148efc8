# SPDX-License-Identifier: MIT
"""record --pid --cpu"""

import json
from pathlib import Path

import pytest

from support.recording import finish
from support.service import attach_briefly, attached, build_watchful, running, with_attaching

pytestmark = with_attaching


def test_old_and_new_threads_are_sampled_each_time_and_nothing_stays_armed(tool, build):
    with running(tool, build("time/worker.c")) as process:
        for _ in range(2):
            with attached(tool, process.pid, "--cpu"):
                print(end="x", file=process.stdin, flush=True)
                assert process.stdout.readline() == "done\n"
            report = json.loads(tool.run("report", tool.trace, "--format=json").stdout)
            totals = {entry["function"]: entry["total"] for entry in report["functions"]}
            for name in ("main", "old_thread", "new_thread"):
                assert totals[name] == pytest.approx(10**8, rel=0.4)
            assert "perf_event" not in Path(f"/proc/{process.pid}/maps").read_text()
            assert not any(path.read_text() for path in Path(f"/proc/{process.pid}").glob("timers"))
        finish(process)


def test_no_sample_interrupts_the_wait_of_a_thread_that_was_held(tool, build):
    with running(tool, build_watchful(build), *["epoll", "sleep"] * 6) as process:
        for _ in range(3):
            assert "none lost" in attach_briefly(tool, process.pid, "--cpu")
        assert finish(process).stdout == "noticed nothing\n"


def test_a_handler_on_an_alternate_stack_survives_another_threads_seteuid(tool, build):
    with running(tool, build_watchful(build), "nap", "seteuid", "handler") as process:
        attach_briefly(tool, process.pid, "--cpu")
        assert finish(process).stdout == "noticed nothing\n"
