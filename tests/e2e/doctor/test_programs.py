# SPDX-License-Identifier: MIT
"""doctor on the installation and on programs, and the same checks from record."""

import shutil
import subprocess

import pytest


def problems(result):
    """Each must be followed by its cure."""
    lines = result.stdout.splitlines()
    found = [number for number, line in enumerate(lines) if line.startswith("problem:")]
    assert all(lines[number + 1].startswith("  cure:") for number in found)
    return [f"{lines[number]}\n{lines[number + 1]}" for number in found]


@pytest.mark.parametrize("as_ordinary_user", [False, True])
def test_a_sound_installation(tool, as_ordinary_user):
    assert "a trial recording works" in tool.run("doctor", as_ordinary_user=as_ordinary_user).stdout
    assert not list(tool.directory.iterdir()) and not tool.processes()


def test_an_old_lttng(tool):
    old = tool.directory / "lttng-sessiond"
    old.write_text("#!/bin/sh\necho 2.9.11\n")
    old.chmod(0o755)
    env = {"PATH": f"{tool.directory}:/usr/bin:/bin"}
    (problem,) = problems(tool.run("doctor", env=env, status=1))
    assert "too old" in problem and "2.9.11" in problem and "apt install lttng-tools" in problem
    assert "too old" in tool.record("true", env=env, status=125).result.stderr


def test_a_daemon_that_does_not_start(tool):
    broken = tool.directory / "lttng-sessiond"
    broken.write_text('#!/bin/sh\n[ $1 = --version ] && exec echo 2.13.0\necho "Error: no luck"\n')
    broken.chmod(0o755)
    env = {"PATH": f"{tool.directory}:/usr/bin:/bin"}
    assert "no luck" in tool.record("true", env=env, status=125).result.stderr
    assert "no luck" in tool.run("doctor", env=env, status=2).stderr


def test_a_sound_program_and_a_script(tool, build):
    assert "can be recorded" in tool.run("doctor", build("record/plain.c")).stdout
    assert "can be recorded" in tool.run("doctor", "sqlite3").stdout
    (tool.directory / "script").write_text("#!/usr/bin/env sqlite3\n")
    assert "interpreter /usr/bin/sqlite3" in tool.run("doctor", "script").stdout


def test_what_is_no_program(tool):
    (tool.directory / "text\n\x1b[2J").write_text("words")
    assert "text??[2J is neither" in problems(tool.run("doctor", "text\n\x1b[2J", status=1))[0]
    assert "No such file" in problems(tool.run("doctor", "./absent", status=1))[0]


@pytest.mark.parametrize(
    "source, flags, options, words, empty",
    [
        ("plain.c", ["-static"], [], ("statically linked", "without -static"), True),
        ("plain.c", ["-static-pie"], [], ("statically linked", "without -static"), True),
        ("own_malloc.c", ["-fno-builtin"], [], ("built-in malloc", "ust-callstack.h"), True),
        ("plain.c", [], ["--functions"], ("built without", "-finstrument-functions"), True),
        ("plain.c", ["-s"], [], ("stripped", "-g"), False),
        ("plain.c", ["-Wl,--no-eh-frame-hdr"], [], (".eh_frame_hdr", "--eh-frame-hdr"), False),
        (
            "plain.c",
            ["-fno-asynchronous-unwind-tables", "-fno-unwind-tables"],
            [],
            ("no unwind tables", "-fasynchronous-unwind-tables"),
            False,
        ),
    ],
)
def test_doctor_and_record_find_the_same(tool, build, source, flags, options, words, empty):
    program = build(f"record/{source}", flags=flags)
    (problem,) = problems(tool.run("doctor", *options, program, status=1))
    said = tool.record(*options, "--", program).result.stderr
    assert all(word in problem and word in said for word in words)
    assert ("the trace is empty" in said) == empty


def test_a_library_without_an_index_is_named(tool, build):
    library = build.library("record/plugin.c", flags=("-Wl,--no-eh-frame-hdr",))
    program = build("record/call.c", flags=("-DFUNCTION=plugin_entry",), libs=(library,))
    (problem,) = problems(tool.run("doctor", program, status=1))
    assert f"{library} has no index" in problem
    tool.record("--", program)
    (problem,) = problems(tool.run("doctor", tool.trace, status=1))
    assert f"{library} has no index" in problem


def test_a_missing_library(tool, build):
    library = build.library("record/plugin.c", flags=("-Wl,-soname,libabsent.so",))
    program = build("record/call.c", flags=("-DFUNCTION=plugin_entry",), libs=(library,))
    assert "ldd" in problems(tool.run("doctor", program, status=1))[0]


def test_setuid(tool, build):
    copy = tool.directory / "copy"
    shutil.copy(build("record/plain.c"), copy)
    copy.chmod(0o4700)
    assert "is setuid" in problems(tool.run("doctor", copy, status=1))[0]


def test_address_sanitizer(tool, build):
    program = build("record/plain.c", flags=("-fsanitize=address",))
    assert "AddressSanitizer" in problems(tool.run("doctor", program, status=1))[0]


def test_32_bit(tool):
    source = "void _start(void) {}"
    command = "clang --target=i386-linux-gnu -c -xc - -o small".split()
    subprocess.run(command, input=source, text=True, cwd=tool.directory, check=True)
    assert "32-bit program" in problems(tool.run("doctor", "./small", status=1))[0]


def test_go(tool, build):
    """Go's linker is known by this section, so there is no need to install it."""
    (tool.directory / "info").write_bytes(b"\xff Go buildinf:")
    command = ["objcopy", "--add-section", ".go.buildinfo=info", build("record/plain.c"), "go"]
    subprocess.run(command, cwd=tool.directory, check=True)
    assert "is a Go program" in problems(tool.run("doctor", "./go", status=1))[0]


@pytest.mark.parametrize(
    "options, reason",
    [
        (["-e", "tset:*"], "no event that matches -e"),
        (["--filter", "sise > 1"], "no event passed the filter"),
        (["--mmap"], "did nothing that the chosen sources record"),
    ],
)
def test_record_explains_an_empty_trace(tool, work, options, reason):
    said = tool.record(*options, "--", work, "mark", "leak=3001").result.stderr
    assert reason in said and "0 B of events" in said.splitlines()[-1]
    assert "no event from a traced program" in tool.run("doctor", tool.trace, status=1).stdout
    tool.record("--force", "--", work)
