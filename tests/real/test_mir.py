# SPDX-License-Identifier: MIT
"""Mir's compositor, whose tracepoints come in pairs, on an X server that listens on no port."""

import os
import signal
import subprocess
from contextlib import contextmanager

import pytest

from support.analysis import spread
from support.daemon import wait_until
from support.recording import Recording, finish

FRAME = ("--between", "began_frame", "finished_frame")


@contextmanager
def x_server():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "320x240x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def frames_by_babeltrace(trace):
    """The duration of each frame, and the number of allocations that its thread made in it."""
    frames, drawing = [], {}
    for event in Recording(trace).events:
        thread, name = event["vtid"], event.name.split(":")[1]
        if name == "began_frame":
            drawing[thread] = [event.time, 0]
        elif name == "finished_frame":
            start, allocations = drawing.pop(thread)
            frames.append(((event.time - start) * 1e9, allocations))
        elif thread in drawing and (event.fields.get("ptr") or event.fields.get("out_ptr")):
            drawing[thread][1] += name != "free"
    return frames


def test_each_frame_of_mir(compare):
    tool, directory = compare.tool, compare.new_directory()
    directory.chmod(0o700)
    shell = ("--max-size=1G", "-o", tool.trace, "--", "miral-shell", "--compositor-report=lttng")
    with x_server() as display, open(directory / "log", "w") as log:
        env = {"DISPLAY": display, "XDG_RUNTIME_DIR": str(directory), "WAYLAND_DISPLAY": "screen"}
        with tool.start("record", *shell, env=env, stdout=log) as record:
            wait_until((directory / "screen").exists, "Mir takes clients")
            client = ["timeout", "5", "mir_demo_client_wayland_egl_spinner"]
            compare.run(client, status=None, env=env)
            (mir,) = [pid for pid, name in tool.processes().items() if name == "miral-shell"]
            os.kill(mir, signal.SIGTERM)
            assert "none lost" in finish(record).stderr
    frames = frames_by_babeltrace(tool.trace)
    answer = compare.report(*FRAME, "--each", "--group-by=field:id", "--by=allocations")
    (row,) = answer["each"]["groups"]
    assert row["count"] == len(frames) > 10 and answer["sure"]
    # The oracle's times are good to a microsecond.
    assert row["duration_ns"] == pytest.approx(spread(time for time, _ in frames), abs=1000)
    assert row["value"] == pytest.approx(spread(count for _, count in frames), abs=2)
    keyed = compare.report(*FRAME, "--key=id", "--by=duration")
    assert keyed["each"]["value"] == row["duration_ns"]
    resources = compare.report("--resource", *FRAME[1:], "--key=id")["totals"]
    assert [resources[name] for name in ("allocations", "peak", "leaks")] == [len(frames), 1, 0]
