# SPDX-License-Identifier: MIT
"""Before glibc 2.35, the usual way to find a dlopened library takes the loader's lock."""

import pytest

from support.oracle import SAFE_FORMS


@pytest.mark.parametrize("loader", ["dlopen", "dlmopen"])
def test_a_stack_through_a_plugin_while_another_thread_holds_the_lock(tracer, loader):
    """There libgcc would wait for the lock, so it cannot be the oracle."""
    command = [tracer.program("locked_plugin.c"), loader, tracer.plugin()]
    channel = {"events": "test:*,lttng_ust_callstack:*"}
    samples = tracer.trace(command, SAFE_FORMS, oracle=None, channel=channel, timeout=60)
    (sample,) = samples.labelled("locked")
    names = sample.stack("names")
    assert names.frames[:4] == ["emit", "plugin_a", "plugin_call", "main"] and not names.mark
