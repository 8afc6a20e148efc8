# SPDX-License-Identifier: MIT
"""The system calls that we make, and what happens when they fail."""

import errno
import re

import pytest

from support.oracle import PLACES, SAFE_FORMS, TRUE_FORMS, with_assembly
from support.product import GLIBC, PROVIDER, SOURCE
from support.target import TARGET

PROBES = ["rt_sigprocmask", "process_vm_readv", "msync"]
READLINK = "readlinkat" if TARGET.machine == "aarch64" else "readlink,readlinkat"
# The loader and LTTng do not start without the others.
NOT_NEEDED_TO_START = [*PROBES, "sigaltstack", "getppid", "getcwd", READLINK]
FILE_CALLS = ["openat", "statx", "lseek", "read", "close"]
EVERY_CALL = [*NOT_NEEDED_TO_START, "mmap", "munmap", "getpid", "tgkill", *FILE_CALLS]
DAMAGES = [
    "return address",
    "saved fp",
    "bare",
    "cfa",
    "loaded cfa",
    "interrupted sp",
    "forged signal frame",
]
WITH_MODULE_EVENTS = "test:*,lttng_ust_callstack:*"


def documented_calls():
    section = (
        (SOURCE / "doc" / "safety.md").read_text().split("## System calls")[1].split("\n## ")[0]
    )
    first_column = "".join(re.findall(r"^\|([^|]*)", section, re.M))
    return set(re.findall(r"`(\w+)`", first_column))


def test_every_call_is_documented(tracer, workdir):
    callbacks = tracer.system_calls(SAFE_FORMS, workdir)
    made = {call for _, _, calls in callbacks for call in calls}
    assert "mmap" in made and made - documented_calls() == set()


def test_only_names_touches_files(tracer, workdir):
    callbacks = tracer.system_calls([form for form in SAFE_FORMS if form != "names"], workdir)
    assert not {"openat", "read", "close"} & {call for *_, calls in callbacks for call in calls}


def refusing(calls, error):
    return {"REFUSE": ",".join(calls), "REFUSE_WITH": str(error)}


def assert_no_false_frame(samples):
    """There may be fewer frames, offsets for names, and addresses for offsets."""
    marks = samples.where(lambda sample: sample.name == "test:mark")
    assert marks.events == 72
    for sample in marks.where(lambda sample: sample.label != "without_cfi"):
        for form in TRUE_FORMS:
            stack, truth = sample.stack(form), sample.truth.frames
            assert len(stack.frames) == len(truth) or stack.mark, sample
            assert len(stack.frames) <= len(truth), sample
            for word, place in zip(stack.frames, truth):
                assert word in {place.address, *place.spellings("modules"), *place.spellings(form)}
    return marks


def assert_enough_frames(marks, refused):
    """With no probe at all, a walk ends where it leaves what is known of the thread's stack."""
    for sample in marks:
        sample.assert_frames_true("user", 1)
    if set(refused) >= set(PROBES):
        whole = marks.where(lambda sample: not sample.stack("user").mark)
        assert whole.assert_fibers_true("user", "id").events >= marks.events / 3
        return
    may_be_short = {"without_cfi"}
    if GLIBC < (2, 35) and {"process_vm_readv", "getpid"} & set(refused):
        may_be_short.add("plugin")
    if set(refused) >= set(PROBES[:2]):
        # Of another stack, msync leaves one page known. Whether that holds a whole signal frame
        # depends on the processor's registers.
        may_be_short.add("handler_on_own_stack")
    marks.where(lambda sample: sample.label not in may_be_short).assert_fibers_true("user", "id")


@pytest.mark.parametrize("error", [errno.EPERM, errno.ENOSYS], ids=errno.errorcode.get)
@pytest.mark.parametrize(
    "calls", [*([call] for call in EVERY_CALL), PROBES, EVERY_CALL], ids=lambda c: "+".join(c)[:40]
)
def test_a_call_that_starts_to_fail(tracer, calls, error):
    samples = tracer.trace(
        tracer.paths(), env=refusing(calls, error), channel={"events": WITH_MODULE_EVENTS}
    )
    marks = assert_no_false_frame(samples)
    if "mmap" not in calls:
        assert_enough_frames(marks, calls)


@pytest.mark.parametrize("error", [errno.EPERM, errno.ENOSYS], ids=errno.errorcode.get)
@pytest.mark.parametrize("calls", [PROBES[:1], PROBES[:2], NOT_NEEDED_TO_START], ids=len)
def test_calls_that_fail_from_the_start(build, tracer, calls, error):
    launcher = build("safety/refuse_and_exec.c", "safety/refuse.c")
    command = [launcher, *tracer.paths()]
    channel = {"events": WITH_MODULE_EVENTS}
    samples = tracer.trace(command, env=refusing(calls, error), channel=channel)
    assert_enough_frames(assert_no_false_frame(samples), calls)


@with_assembly
@pytest.mark.parametrize("error", [errno.EPERM, errno.ENOSYS], ids=errno.errorcode.get)
@pytest.mark.parametrize("calls", [PROBES[:1], PROBES[:2], PROBES], ids=len)
def test_damaged_stacks_when_probes_fail(tracer, calls, error):
    samples = tracer.trace([tracer.damaged], oracle=None, env=refusing(calls, error))
    damaged = samples.labelled(*DAMAGES)
    damaged.assert_functions(tracer.damaged, ["emit", ...], "?", *TRUE_FORMS)
    intact = samples.labelled("intact")
    whole = intact.where(lambda sample: not sample.stack().mark)
    whole.assert_functions(tracer.damaged, ["emit", "smash", ...], "", *TRUE_FORMS)
    # With no probe at all, only the thread that is not the main one is sure to know its stack.
    assert whole.events >= intact.events / (2 if calls == PROBES else 1)
    assert damaged.events + intact.events == samples.events


def test_no_link_to_the_program_in_proc(build, tracer):
    """What an unmounted /proc does to us. Mounting needs rights that a test may lack."""
    launcher = build("safety/refuse_and_exec.c", "safety/refuse.c")
    command = [launcher, tracer.script, "descend=3"]
    tracer.trace(command, env=refusing([READLINK], errno.ENOENT)).assert_complete(*SAFE_FORMS)


def test_stacks_come_back_when_memory_does(daemon, tracer):
    session = daemon.start(*SAFE_FORMS, PLACES)
    steps = ["memory=none", *["mark=starved"] * 3, "memory=any", "mark=fed"]
    tracer.run([tracer.script, *steps], preload=(PROVIDER,))
    samples = tracer.finish(session)
    assert samples.labelled("starved").assert_true_unless_unsure("user", "id").events == 3
    samples.labelled("fed").assert_complete(*SAFE_FORMS)
