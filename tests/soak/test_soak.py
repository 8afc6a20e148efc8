# SPDX-License-Identifier: MIT
"""What make soak runs."""

import os

import pytest

from support.soak import soak

SECONDS = int(os.environ.get("SOAK_SECONDS", "600"))


@pytest.mark.timeout(SECONDS + 300)
def test_soak(tracer):
    figures = soak(tracer, SECONDS, session_seconds=1)
    print(f"\nNo false frame in {SECONDS} s:")
    for name, figure in figures.items():
        print(f"{figure:>12,}  {name}")
