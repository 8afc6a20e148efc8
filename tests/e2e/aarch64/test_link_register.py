# SPDX-License-Identifier: MIT
"""Stacks from a signal at every instruction, compared with libgcc's."""

from pathlib import Path

import pytest

from support.oracle import TRUE_FORMS
from support.samples import SIGNAL
from support.target import TARGET, EmulatedTarget

FUNCTIONS = "leaf leaf_with_frame tail_call variable_size large_frame many_live_registers".split()
CAN_SIGN = isinstance(TARGET, EmulatedTarget) or " paca" in Path("/proc/cpuinfo").read_text()


@pytest.mark.parametrize("protection", ["none", "standard", "pac-ret+leaf+b-key"])
@pytest.mark.parametrize("pointers", ["-fomit-frame-pointer", "-fno-omit-frame-pointer"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_signal_at_every_instruction(build, tracer, level, pointers, protection):
    flags = (level, pointers, f"-mbranch-protection={protection}")
    samples = tracer.trace([build.traced("aarch64/breakpoints.c", flags=flags)])
    assert samples.output == ("signed\n" if CAN_SIGN and protection != "none" else "plain\n")
    samples.assert_complete(*TRUE_FORMS)

    assert {sample.truth.frames[1].address for sample in samples} == {SIGNAL}
    assert {sample.true_functions[2] for sample in samples} == set(FUNCTIONS)
    assert len({sample.number for sample in samples}) > 60
    # Frame pointers skip a caller here and there, and must then say that they are unsure.
    for sample in samples:
        if not sample.stack("user_fp").mark:
            sample.assert_true("user_fp")
