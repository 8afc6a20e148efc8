"""The check of the directories' dependencies can fail."""

import subprocess
import sys

import pytest

from support.product import SOURCE

LICENCE = "/* SPDX-License-Identifier: MIT */\n"


def check_layers(directory):
    command = [sys.executable, SOURCE / "build-aux/check_layers.py", directory]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    "path, header, complaint",
    [
        ("provider/a.c", '"stack/unwind/walk.h"', ""),
        ("tool/read/ctf/a.c", "<babeltrace2/babeltrace.h>", ""),
        ("stack/arch/a.h", '"stack/capture/ids.h"', "stack/arch/ may not include stack/capture"),
        ("tool/cli/a.c", '"../../stack/unwind/walk.h"', "tool/cli/ may not include"),
        ("tool/cli/a.c", '"recorder/output/output.h"', "tool/cli/ may not include"),
        ("provider/a.c", '"tool/base/util/memory.h"', "provider/ may not include"),
        ("provider/a.c", '"recorder/link/own_memory.h"', "provider/ may not include"),
        ("provider/a.c", '"protocol/events/heap_call.h"', "provider/ may not include"),
        ("tool/cli/a.c", "<babeltrace2/babeltrace.h>", "is for tool/read/ctf"),
        ("tool/cli/a.c", "<glib.h>", "from no library"),
        ("tool/misc/a.c", "<stdio.h>", "tool/misc/ has no place"),
    ],
)
def test_an_include(workdir, path, header, complaint):
    (workdir / path).parent.mkdir(parents=True)
    (workdir / path).write_text(f"{LICENCE}#include {header}\n")
    result = check_layers(workdir)
    assert (result.returncode, complaint in result.stderr) == (bool(complaint), True)


@pytest.mark.parametrize("second, name", [("a.c", "a.c"), ("b.c", "thing")])
def test_a_name_is_used_once(workdir, second, name):
    for path in (workdir / "tool/cli/a.c", workdir / "tool/base/util" / second):
        path.parent.mkdir(parents=True)
        path.write_text(LICENCE + "struct thing {\n};\n")
    result = check_layers(workdir)
    assert (result.returncode, f"the name {name} is taken" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    "text, directories, complaint",
    [(LICENCE, 9, ""), (LICENCE, 10, "10 directories are side by side"), ("", 0, "does not begin")],
)
def test_licence_and_number_of_directories(workdir, text, directories, complaint):
    (workdir / "provider").mkdir()
    (workdir / "provider/a.c").write_text(text)
    for number in range(directories):
        (workdir / "provider" / str(number)).mkdir()
    result = check_layers(workdir)
    assert (result.returncode, complaint in result.stderr) == (bool(complaint), True)


@pytest.mark.parametrize("directory, status", [("tool/cli", 0), ("tool/model", 1)])
def test_only_the_command_line_ends_the_program(workdir, directory, status):
    (workdir / directory).mkdir(parents=True)
    (workdir / directory / "a.c").write_text(LICENCE + 'message_fatal("no");\n')
    assert check_layers(workdir).returncode == status
