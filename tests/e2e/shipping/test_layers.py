"""The check of the folders' dependencies can fail."""

import subprocess
import sys

import pytest

from support.product import SOURCE


@pytest.mark.parametrize(
    "path, header, complaint",
    [
        ("provider/a.c", '"unwind/walk.h"', ""),
        ("trace/a.c", "<babeltrace2/babeltrace.h>", ""),
        ("unwind/arch/a.h", '"provider/ids.h"', "unwind/ may not include provider/ids.h"),
        ("cli/a.c", '"../unwind/walk.h"', "cli/ may not include"),
        ("cli/a.c", "<babeltrace2/babeltrace.h>", "is for trace only"),
        ("cli/a.c", "<glib.h>", "from no library"),
        ("misc/a.c", "<stdio.h>", "misc/ has no place"),
    ],
)
def test_an_include(workdir, path, header, complaint):
    (workdir / path).parent.mkdir(parents=True)
    (workdir / path).write_text(f"#include {header}\n")
    command = [sys.executable, SOURCE / "build-aux/check_layers.py", workdir]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, complaint in result.stderr) == (bool(complaint), True)
