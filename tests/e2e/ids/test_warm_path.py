# SPDX-License-Identifier: MIT
"""A stack that a thread has seen before costs no system call."""

from support.oracle import each_form_and_all

ON_KNOWN_STACKS = {
    "plain",
    "deep",
    "wide",
    "realigned",
    "plugin",
    "handler",
    "handler_on_own_stack",
}


@each_form_and_all()
def test_no_system_call_once_warm(tracer, workdir, forms):
    warm = [(path, calls) for path, number, calls in tracer.system_calls(forms, workdir) if number]
    assert {path for path, _ in warm} >= ON_KNOWN_STACKS
    assert [(path, calls) for path, calls in warm if calls and path in ON_KNOWN_STACKS] == []

    pages_of_the_fiber = 2
    assert max(len(calls) for path, calls in warm if path == "fiber") <= pages_of_the_fiber * len(
        forms
    )
