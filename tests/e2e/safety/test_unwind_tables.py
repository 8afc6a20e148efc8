# SPDX-License-Identifier: MIT
"""Code whose unwind tables are odd, missing or wrong."""

import random
import re

import pytest

from support.oracle import SAFE_FORMS, TRUE_FORMS, WITHOUT_CFI, each_form_and_all, with_assembly
from support.product import LIBC_WRAPPER, PROVIDER
from support.samples import ELSEWHERE, SIGNAL, UNDER_MAIN
from support.symbols import readelf
from support.target import TARGET

OUTERMOST = ["main", *UNDER_MAIN, "_start"]
THROUGH_PLUGIN = ["emit", ELSEWHERE, ELSEWHERE, "call_library", *OUTERMOST]


def hand_written(tracer):
    return tracer.program("hand_written.c", "odd_frames.S")


def section(path, name):
    """Where a section lies in its file."""
    found = re.search(rf" {name} +\w+ +\w+ (\w+) (\w+)", readelf("--sections", path))
    return slice(int(found[1], 16), int(found[1], 16) + int(found[2], 16))


@with_assembly
@each_form_and_all()
def test_a_return_address_that_is_the_start_of_another_function(tracer, forms):
    samples = tracer.trace([hand_written(tracer)], forms)
    samples.labelled("two signals", "linked stack").assert_complete(*forms)
    (call, *_) = samples.labelled("ends with a call").assert_complete(*forms)
    (trap, *_) = samples.labelled("starts with a trap").assert_complete(*forms)
    assert call.truth.frames[2].address == trap.truth.frames[3].address
    assert call.true_functions[2] == "ends_with_a_call"
    assert trap.true_functions[3] == "starts_with_a_trap"


@with_assembly
def test_a_guess_by_the_frame_pointer_goes_on_and_says_so(tracer):
    program = hand_written(tracer)
    samples = tracer.trace([program]).assert_true_unless_unsure(*SAFE_FORMS)
    expected = {
        "frame pointer only": ["emit", "bare_with_frame_pointer", "each_kind", *OUTERMOST],
        "generated": [
            "emit",
            ELSEWHERE,
            "run_generated_code",
            "generated",
            "each_kind",
            *OUTERMOST,
        ],
        "generated without a frame": ["emit", ELSEWHERE],
    }
    if TARGET.machine == "aarch64":
        # Only x86-64's lazy binder needs that, so elsewhere the walk ends there, and says so.
        ended = samples.labelled("cfa in another register")
        ended.assert_functions(program, ["emit", "cfa_from_other_register"], "?", *TRUE_FORMS)
        samples = samples.where(lambda sample: sample.label not in ended.labels)
    assert samples.labels == set(expected)
    for label, frames in expected.items():
        samples.labelled(label).assert_true(*SAFE_FORMS)
        samples.labelled(label).assert_functions(program, frames, "?", *TRUE_FORMS)


@with_assembly
def test_a_null_call_and_code_that_cannot_be_read(tracer):
    program = hand_written(tracer)
    samples = tracer.trace([program], oracle=None, env={"BEYOND_LIBGCC": "1"})
    in_handler = ["emit", "emit_and_leave", "on_null_call", SIGNAL, ...]
    samples.labelled("null call").assert_functions(program, in_handler, "?", *TRUE_FORMS)
    unreadable = samples.labelled("generated and unreadable")
    unreadable.assert_functions(program, ["emit", ...], "?", *TRUE_FORMS)


@with_assembly
def test_generated_code_that_calls_malloc(build, tracer):
    samples = tracer.trace(
        [build("safety/generated_malloc.c")],
        channel={"events": "lttng_ust_libc:malloc", "filter": "size == 4321"},
        preload=(LIBC_WRAPPER, PROVIDER),
    )
    (sample,) = samples.assert_true(*SAFE_FORMS)
    assert {sample.stack(form).frames[0] for form in SAFE_FORMS} == {samples.output.strip()}


def call_through(tracer, *plugins):
    steps = [step for each in plugins for step in (f"dlopen={each}", "call", "call", "dlclose")]
    return tracer.trace([tracer.script, *steps], oracle=None)


def assert_whole_or_unsure(tracer, samples):
    assert samples.events == 2
    for sample in samples:
        for form in TRUE_FORMS:
            stack = sample.functions(form, tracer.script)
            assert stack.frames[:2] == THROUGH_PLUGIN[:2], sample
            assert stack.mark == "?" or stack.frames == THROUGH_PLUGIN, sample
        assert sample.stack("names").frames[1] == "plugin_a"


def test_a_library_without_cfi_is_crossed_by_its_frame_pointers(tracer):
    samples = call_through(tracer, tracer.plugin(flags=WITHOUT_CFI))
    samples.assert_functions(tracer.script, THROUGH_PLUGIN, "?", *TRUE_FORMS)


@pytest.mark.parametrize("pointers", ["-fomit-frame-pointer", "-fno-omit-frame-pointer"])
def test_a_library_without_eh_frame_hdr(tracer, pointers):
    plugin = tracer.plugin(flags=(pointers, "-Wl,--no-eh-frame-hdr"))
    assert "GNU_EH_FRAME" not in readelf("--segments", plugin)
    assert_whole_or_unsure(tracer, call_through(tracer, plugin))


def test_an_eh_frame_hdr_without_a_search_table(tracer, workdir):
    contents = bytearray(tracer.plugin().read_bytes())
    header = section(tracer.plugin(), ".eh_frame_hdr")
    contents[header.start + 2 : header.start + 4] = b"\xff\xff"  # DW_EH_PE_omit
    (workdir / "libplugin.so").write_bytes(contents)
    assert_whole_or_unsure(tracer, call_through(tracer, workdir / "libplugin.so"))


@pytest.mark.parametrize("name", [".eh_frame_hdr", ".eh_frame"])
@pytest.mark.parametrize("gap", ["0x1000", "0x10000"], ids=["dense", "gaps between segments"])
def test_scrambled_tables_cannot_fault(tracer, workdir, name, gap):
    plugin = tracer.plugin(flags=("-Wl,--build-id=none", f"-Wl,-z,max-page-size={gap}"))
    intact, table = plugin.read_bytes(), section(plugin, name)
    generator = random.Random(1)
    copies = [workdir / f"lib{number}.so" for number in range(300)]
    for copy in copies:
        scrambled = bytearray(intact[table])
        for _ in range(generator.choice([1, 2, 8])):
            scrambled[generator.randrange(len(scrambled))] = generator.choice(
                [0, 0x7F, 0xFF, generator.randrange(256), generator.randrange(16)]
            )
        copy.write_bytes(intact[: table.start] + scrambled + intact[table.stop :])
    samples = call_through(tracer, *copies)
    assert samples.events == 600
    assert {sample.stack("user").mark for sample in samples} >= {"", "?"}
