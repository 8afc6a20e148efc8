# SPDX-License-Identifier: MIT
"""CPU times that can be compared to about a hundredth, on a machine whose speed drifts.

The commands run at once on one core, and so share each slow spell.
"""

import os
import subprocess
import tempfile
from pathlib import Path

from bench.record import TOOL

CORE = str(max(os.sched_getaffinity(0)))
PINNED = ["taskset", "--cpu-list", CORE]


def cpu_seconds(ways, command, env):
    """A way is what comes before the timer, such as record, and what comes after it."""
    with tempfile.TemporaryDirectory() as directory:
        files = [Path(directory) / str(number) for number in range(len(ways))]
        processes = [
            subprocess.Popen(
                [*outer, *PINNED, "/usr/bin/time", "--format=%U %S", "-o", file, *inner, *command],
                env=env,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
            )
            for (outer, inner), file in zip(ways, files)
        ]
        for (outer, _), process in zip(ways, processes):
            log = process.communicate()[1]
            assert not process.returncode and (TOOL not in outer or "none lost" in log), log
        return [sum(map(float, file.read_text().split())) for file in files]
