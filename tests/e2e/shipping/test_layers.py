"""The check of the folders' dependencies can fail."""

import subprocess
import sys

import pytest

from support.product import SOURCE


@pytest.mark.parametrize(
    "path, header, complaint",
    [
        ("inproc/provider/a.c", '"inproc/unwind/walk.h"', ""),
        ("tool/ctf/a.c", "<babeltrace2/babeltrace.h>", ""),
        ("inproc/arch/a.h", '"inproc/capture/ids.h"', "inproc/arch/ may not include inproc/capt"),
        ("tool/cli/a.c", '"../../inproc/unwind/walk.h"', "tool/cli/ may not include"),
        ("tool/cli/a.c", '"inproc/support/system.h"', "tool/cli/ may not include"),
        ("inproc/provider/a.c", '"tool/util/memory.h"', "inproc/provider/ may not include"),
        ("tool/cli/a.c", "<babeltrace2/babeltrace.h>", "is for tool/ctf"),
        ("tool/cli/a.c", "<glib.h>", "from no library"),
        ("tool/misc/a.c", "<stdio.h>", "tool/misc/ has no place"),
    ],
)
def test_an_include(workdir, path, header, complaint):
    (workdir / path).parent.mkdir(parents=True)
    (workdir / path).write_text(f"#include {header}\n")
    command = [sys.executable, SOURCE / "build-aux/check_layers.py", workdir]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, complaint in result.stderr) == (bool(complaint), True)


@pytest.mark.parametrize("second, name", [("a.c", "a.c"), ("b.c", "thing")])
def test_a_name_is_used_once(workdir, second, name):
    for path in (workdir / "tool/cli/a.c", workdir / "tool/util" / second):
        path.parent.mkdir(parents=True)
        path.write_text("struct thing {\n};\n")
    command = [sys.executable, SOURCE / "build-aux/check_layers.py", workdir]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, f"the name {name} is taken" in result.stderr) == (1, True)
