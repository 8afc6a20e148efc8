# SPDX-License-Identifier: MIT
"""Programs that end by themselves."""

import os
import pwd
import shutil
import subprocess

import pytest

from real.comparison import INPUTS, SYSTEM_PATH, as_user
from support.examples import EXAMPLES

# GLib gives up its pool under valgrind, and libhwy times the clock until the result is steady.
REPEATABLE_FFMPEG = {
    "env": {"G_SLICE": "always-malloc"},
    "except_under": "hwy::platform::TimerResolution",
}
TRANSCODE = (
    "-nostdin -v error -cpuflags 0 -filter_threads 1 -f lavfi -i testsrc=d=2:s=160x120"
    " -f lavfi -i sine=d=2 -threads 2 -c:v mpeg4 -c:a flac -bitexact -f framecrc -"
)


def test_ffmpeg_which_allocates_in_constructors(compare):
    compare.assert_all(["ffmpeg", "-version"], **REPEATABLE_FFMPEG)


def test_ffmpeg_transcoding(compare):
    compare.assert_all(["ffmpeg", *TRANSCODE.split()], **REPEATABLE_FFMPEG)


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_python_with_multiprocessing(compare, method):
    command = ["/usr/bin/python3", "-B", "-S", INPUTS / "workers.py", method]
    env = {"PYTHONMALLOC": "malloc", "PYTHONHASHSEED": "0"}
    compare.assert_complete(compare.assert_same_behaviour(command, env=env))
    compare.assert_every_process(command, env=env)
    assert sum(count > 15000 for count in compare.allocations_by_pid().values()) >= 4
    if method == "spawn":
        compare.assert_counts_match_valgrind(command, env=env)


def test_a_parallel_build(compare):
    settings = [f"VPATH={EXAMPLES}", "-j4", "--silent", "--no-builtin-rules"]
    compare.assert_all(["make", "-f", INPUTS / "project.mk", *settings])


@pytest.mark.parametrize("split", ["off", "packed"])
def test_a_rust_program(compare, workdir, split):
    flags = ["-g", "-O", f"-Csplit-debuginfo={split}"]
    # Before Rust 1.65, only a build that may use unstable options splits on Linux.
    env = {**os.environ, "RUSTC_BOOTSTRAP": "1"}
    command = ["rustc", "-Zunstable-options", *flags, INPUTS / "words.rs"]
    subprocess.run(command, check=True, cwd=workdir, env=env)
    compare.assert_all([workdir / "words"])
    report = compare.report("--by=allocations", "--focus=words::count_words")
    frames = [frame for row in report["stacks"] for frame in row["frames"]]
    places = {(os.path.basename(frame.get("file", "")), frame.get("line")) for frame in frames}
    assert report["value"] >= 80000 and ("words.rs", 8) in places
    assert any(frame["inlined"] for frame in frames)
    assert "unread-debug-info" not in [warning["code"] for warning in report["warnings"]]


@pytest.mark.parametrize("sandbox", [["--no-sandbox"], []], ids=["no sandbox", "sandbox"])
def test_headless_chromium_comes_to_no_harm(compare, workdir, sandbox):
    page = workdir / "page.html"
    page.write_text("<body><script>document.body.append(6 * 7)</script>")
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    offline += ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = ["chromium", "--headless", "--disable-gpu", *offline, *sandbox, "--dump-dom", page]
    env = {f"DBUS_{bus}_BUS_ADDRESS": "disabled:" for bus in ("SESSION", "SYSTEM")}
    options = {"env": env, **as_user("nobody")}
    untraced = compare.run(command, status=None, **options)
    if untraced.returncode and "sandbox" in untraced.stderr and not sandbox:
        pytest.skip("this machine does not let chromium set up its sandbox")
    assert "</script>42" in untraced.stdout, untraced.stderr
    assert compare.run(command, is_recorded=True, **options).stdout == untraced.stdout


@pytest.mark.parametrize(
    "options",
    [
        "--no-new-privs",
        "--reuid={0} --regid={1} --clear-groups",
        "--reuid={0} --regid={1} --init-groups --inh-caps=-all --bounding-set=-all --reset-env",
    ],
)
def test_setpriv(compare, options):
    if "--reuid" in options and os.geteuid() != 0:
        pytest.skip("only root can change user")
    setpriv = ["setpriv", *options.format(*pwd.getpwnam("nobody")[2:4]).split()]
    status = "grep -E '^([UG]id|Groups|Cap|NoNewPrivs|SigBlk|SigIgn)' /proc/self/status"
    script = f"id && {status} && exit 3"
    command = [*setpriv, shutil.which("sh", path=SYSTEM_PATH), "-c", script]
    compare.assert_complete(compare.assert_same_behaviour(command, status=3))
    compare.assert_every_process(command, status=3)
