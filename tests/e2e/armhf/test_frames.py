# SPDX-License-Identifier: MIT
"""What we make of the code of libc, at every call, compared with what its compiler wrote down."""

import collections
import re

import pytest

from support.arm_frames import DebugFrames, binutils, found_frames, instructions_of
from support.product import SOURCE
from support.target import TARGET

SURE = ("certain", "deduced")


@pytest.fixture(scope="module")
def finder(build):
    sources = sorted((SOURCE / "src/stack/arm").glob("*.c"))
    return build.native("arm/frames.c", *sources, flags=("-O2", f"-I{SOURCE}/src"))


def debug_file_of(path):
    first, rest = re.search(r"Build ID: (\w\w)(\w+)", binutils("readelf", "-n", path)).groups()
    return TARGET.file(f"/usr/lib/debug/.build-id/{first}/{rest}.debug")


@pytest.mark.parametrize("name", ["libc.so.6", "ld-linux-armhf.so.3"])
def test_no_frame_that_is_called_sure_is_wrong(finder, name):
    path = TARGET.file(f"/lib/{TARGET.triplet}/{name}")
    truth = DebugFrames(debug_file_of(path))
    calls = [each for each in instructions_of(path, "-Mforce-thumb") if each.is_call]
    calls = [each for each in calls if truth.is_thumb(each.address) and truth.at(each.address)]
    answers = found_frames(finder, path, [(each.return_address, 0) for each in calls])
    evidence_counts = collections.Counter()
    for call, (evidence, frame) in zip(calls, answers):
        evidence_counts[evidence] += 1
        known = truth.at(call.address)
        # A function can keep a fixed distance between sp and another register.
        if evidence in SURE and frame.register == known.register:
            assert frame == known, call
        elif evidence in SURE:
            assert frame.depths == known.depths, call
    assert sum(evidence_counts[each] for each in SURE) > 0.98 * len(calls) > 1000
