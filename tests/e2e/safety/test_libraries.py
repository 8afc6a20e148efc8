# SPDX-License-Identifier: MIT
"""The loader's locks, and libraries that come and go."""

import collections
import shutil

import pytest

from support.oracle import (
    LARGE_BUFFERS,
    PLACES,
    SAFE_FORMS,
    TRUE_FORMS,
    each_form_and_all,
    resume,
    with_assembly,
)
from support.product import LIBC_WRAPPER, PROVIDER

BUILD_IDS = pytest.mark.parametrize("build_id", ["sha1", "none"], ids=["build id", "no build id"])


@pytest.mark.parametrize("allocator", ["", "libjemalloc.so.2", "libtcmalloc_minimal.so.4"])
@pytest.mark.parametrize("scenario", ["mutex", "fork", "constructor"])
def test_an_event_while_another_thread_holds_the_loaders_lock(build, tracer, scenario, allocator):
    command = [tracer.program("loader_lock.c", libs=["-rdynamic"]), scenario]
    command += [build.library("safety/blocking_plugin.c")] * (scenario == "constructor")
    channel = {"events": "test:*,lttng_ust_callstack:*"}
    samples = tracer.trace(command, preload=(allocator, PROVIDER), channel=channel, timeout=60)
    (sample,) = samples.labelled("locked").assert_complete(*SAFE_FORMS)
    assert sample.pid == sample.number


def lookalikes(tracer, build_id):
    """Plugins with the same return addresses: one has another frame size, and one another name."""
    flags = (f"-Wl,--build-id={build_id}",)
    # On aarch64, a frame of less than 512 bytes would have a shorter prologue.
    shapes = [("plugin_a", 600), ("plugin_b", 1000), ("plugin_c", 1000)]
    return [tracer.plugin(name, size, flags) for name, size in shapes]


def modules_by_address(samples, frame):
    modules = collections.defaultdict(set)
    for sample in samples:
        modules[sample.truth.frames[frame].address].add(sample.truth.frames[frame].module)
    return modules.values()


@BUILD_IDS
@each_form_and_all()
def test_a_library_replaced_at_the_same_address(tracer, forms, build_id):
    command = [tracer.program("reloading.c"), 5, 1, "dlopen", *lookalikes(tracer, build_id)]
    samples = tracer.trace(command, forms).assert_complete(*forms)
    assert max(map(len, modules_by_address(samples, 1))) == 3


@BUILD_IDS
@pytest.mark.parametrize("loader, rounds", [("dlopen", 500), ("dlmopen", 20)])
def test_libraries_replaced_while_other_threads_trace(tracer, loader, rounds, build_id):
    command = [tracer.program("reloading.c"), rounds, 3, loader, *lookalikes(tracer, build_id)]
    samples = tracer.trace(command, channel={"options": LARGE_BUFFERS})
    assert max(map(len, modules_by_address(samples.assert_complete(*SAFE_FORMS), 1))) > 1


@BUILD_IDS
def test_libraries_replaced_under_a_dlopened_provider(tracer, build_id):
    """The first is loaded before the provider, which must not take it for one that stays."""
    first, *others = lookalikes(tracer, build_id)
    steps = [f"dlopen={first}", f"keep={PROVIDER}", "call", "call", "dlclose"]
    for plugin in [*others, first]:
        steps += [f"dlopen={plugin}", "call", "call", "dlclose"]
    samples = tracer.trace([tracer.script, *steps], preload=()).assert_complete(*SAFE_FORMS)
    assert max(map(len, modules_by_address(samples, 1))) == 3


@BUILD_IDS
def test_a_library_rebuilt_under_the_same_path(daemon, tracer, workdir, build_id):
    plugins, path = lookalikes(tracer, build_id), workdir / "libsame.so"
    session = daemon.start(*SAFE_FORMS, PLACES)
    steps = ["wait"]
    for plugin in plugins:
        steps += [f"dlopen={path}", *[f"call={plugin}"] * 2, "dlclose", "wait"]
    with tracer.running([tracer.script, *steps]) as process:
        for plugin in plugins:
            shutil.copy(plugin, workdir / "new").rename(path)
            resume(process)
    samples = tracer.finish(session).assert_complete("user", "id", "modules")
    assert len({sample.truth.frames[1].address for sample in samples}) == 1
    for plugin in plugins:
        for sample in samples.labelled(str(plugin)):
            assert f"lib{sample.stack('names').frames[1]}.so" == plugin.name


@pytest.mark.parametrize("fate", ["deleted", "replaced", "left behind by chdir"])
def test_a_loaded_library_whose_file_is_gone(daemon, tracer, workdir, fate):
    loaded, other, _ = lookalikes(tracer, "sha1")
    path = workdir / "libsame.so"
    shutil.copy(loaded, path)
    (workdir / "elsewhere").mkdir()
    shutil.copy(other, workdir / "elsewhere")
    (workdir / "elsewhere" / other.name).rename(workdir / "elsewhere" / path.name)
    session = daemon.start(*SAFE_FORMS, PLACES)
    steps = ["dlopen=./libsame.so", "wait", *["chdir=elsewhere"] * ("chdir" in fate), "call"]
    with tracer.running([tracer.script, *steps], cwd=workdir):
        if "chdir" not in fate:
            path.unlink()
        if fate == "replaced":
            shutil.copy(other, path)
    (sample,) = tracer.finish(session).assert_complete("user", "id", "modules")
    assert sample.stack("names").frames[1] in ("plugin_a", sample.stack("modules").frames[1])


def test_modules_that_libc_loads_and_unloads_itself(build, tracer):
    samples = tracer.trace(
        [build("safety/converting.c")],
        channel={"events": "lttng_ust_libc:*"},
        preload=(LIBC_WRAPPER, tracer.oracle, PROVIDER),
    ).assert_true(*SAFE_FORMS)
    pages = collections.defaultdict(set)
    for place in (sample.truth.frames[0] for sample in samples):
        if "gconv" in place.path:
            pages[int(place.address, 16) - place.offset].add(place.module)
    assert max(map(len, pages.values())) > 1, "one module should have replaced another"


def test_the_provider_dlopened_and_dlclosed(tracer):
    steps = [f"dlopen={PROVIDER}", "mark=open", "dlclose", "mark=closed"] * 3
    samples = tracer.trace([tracer.script, *steps], preload=())
    assert samples.assert_complete(*SAFE_FORMS).events == 6


def test_the_provider_loads_when_static_tls_is_nearly_used_up(build, daemon, tracer, workdir):
    hog = build.library("safety/tls_hog.c")
    copies = [shutil.copy(hog, workdir / f"libhog{number}.so") for number in range(200)]
    steps = [f"dlopen={copy}" for copy in copies]
    refusal = daemon.run([tracer.script, *steps], preload=(tracer.oracle,), status=2).stderr
    assert "static TLS" in refusal
    that_fit = next(number for number, copy in enumerate(copies) if f"{copy}:" in refusal)

    steps = [*steps[: that_fit - 1], f"dlopen={PROVIDER}", "mark"]
    tracer.trace([tracer.script, *steps], preload=()).assert_complete(*TRUE_FORMS)


def test_libunwind_leaves_exceptions_and_backtrace_to_the_program(daemon, tracer):
    program = tracer.program("exceptions.cpp")
    untraced = daemon.run([program], preload=()).stdout
    assert "unw_backtrace is in nothing" in untraced and untraced.count("destroyed") == 5

    forms = ("user_libunwind", "user")
    samples = tracer.trace([program], forms, env={"LTTNG_CALLSTACK_UNWINDER": "libunwind"})
    assert samples.output == untraced
    assert samples.assert_complete(*forms).events == 6


@with_assembly
@each_form_and_all()
def test_a_guess_into_a_library_that_is_being_unloaded(tracer, forms):
    program = tracer.program("stale_address.c", "odd_frames.S")
    channel = {"events": "test:*,lttng_ust_callstack:*", "options": LARGE_BUFFERS}
    samples = tracer.trace([program, 100_000, tracer.plugin()], forms, None, channel).labelled("")
    for form in forms:
        frames = ["emit", ...] if form == "user_fp" else ["emit", "bare_with_fp", ...]
        samples.assert_functions(program, frames, "?", form)
