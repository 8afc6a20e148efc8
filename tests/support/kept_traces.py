# SPDX-License-Identifier: MIT
"""The real traces in tests/e2e/old_traces."""

import tarfile

from support.product import SOURCE

KEPT_TRACES = SOURCE / "tests" / "e2e" / "old_traces"


def unpack_kept(version, directory):
    with tarfile.open(KEPT_TRACES / version / "traces.tar.xz") as archive:
        archive.extractall(directory)
    return directory
