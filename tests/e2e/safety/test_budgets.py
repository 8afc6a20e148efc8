# SPDX-License-Identifier: MIT
"""What the provider may take from the program. With -s, the tests print what it does take."""

import re
from pathlib import Path

import pytest

from support.daemon import lttng_version
from support.oracle import (
    LARGE_BUFFERS,
    SAFE_FORMS,
    between_hooks,
    each_form_and_all,
)
from support.product import LIBC_WRAPPER, PROVIDER
from support.symbols import readelf

EVENT_DATA = ("_loglevel___", "_model_emf_uri___")
OVERWRITE = ("--overwrite", "--subbuf-size=1M")


def unread_session(daemon, *contexts, **options):
    """Every event is written, and none reaches the disk."""
    return daemon.create("--snapshot").channel(*contexts, options=OVERWRITE, **options).start()


def most_stack_used(output):
    uses = [(int(size), path) for path, _, size in map(str.split, output.splitlines())]
    assert len(uses) > 100
    return max(uses)


@each_form_and_all()
def test_stack_on_every_path(daemon, tracer, forms):
    conditions = [f"$app.callstack:{form} != " + ("0" if form == "id" else '"x"') for form in forms]
    condition = " && ".join(["$app.hook:before == 1", *conditions, "$app.hook:after == 1"])
    for options in ({}, {"filter": condition}):
        session = daemon.start(*between_hooks(forms), **options)
        size, path = most_stack_used(daemon.run(tracer.paths("watch_stack.c")).stdout)
        session.finish()
        print(f"{size} bytes of stack, on the path {path}")
        assert 256 < size <= 2048


def test_stack_with_module_events_which_are_events_of_their_own(daemon, tracer):
    session = daemon.create().channel(*between_hooks(SAFE_FORMS))
    session.channel("user", name="modules", events="lttng_ust_callstack:*").start()
    size, path = most_stack_used(daemon.run(tracer.paths("watch_stack.c")).stdout)
    print(f"{size} bytes of stack, LTTng's frames included, on the path {path}")
    assert session.events("lttng_ust_callstack:module")
    assert size <= (3840 if lttng_version() < (2, 14) else 5632)


def test_static_tls(product):
    size = int(re.search(r"TLS( +\w+){4} +(\w+)", readelf("--segments", product.provider))[2], 16)
    print(f"{size} bytes of static TLS")
    assert size <= 64


@each_form_and_all()
def test_resident_memory_of_a_thread(daemon, tracer, forms):
    unread_session(daemon, *forms)
    kib = float(daemon.run([tracer.program("resident_threads.c")]).stdout)
    print(f"{kib} KiB for each thread")
    assert 4 <= kib <= 64


@each_form_and_all()
def test_resident_memory_of_a_thread_whose_events_are_dropped(daemon, tracer, forms):
    """Nothing tells the provider of a drop, so it keeps such a value for a while."""
    full = ("--discard", "--subbuf-size=16K", "--num-subbuf=2")
    daemon.create("--snapshot").channel(*forms, options=full).start()
    kib = float(daemon.run([tracer.program("resident_threads.c")]).stdout)
    print(f"{kib} KiB for each thread")
    assert 4 <= kib <= 96


@pytest.mark.parametrize("late", [False, True], ids=["preloaded", "dlopened after 40 keys"])
def test_threads_that_end_leave_nothing_behind(daemon, tracer, late):
    program = tracer.build("safety/ending_threads.c")
    preload = (LIBC_WRAPPER, *[PROVIDER] * (not late))
    command = [program, 3000, *[PROVIDER] * late]
    # Without a cache of stacks and an arena for each thread, libc's own memory is flat.
    env = {"GLIBC_TUNABLES": "glibc.pthread.stack_cache_size=0:glibc.malloc.arena_max=1"}
    channel = {"events": "lttng_ust_libc:free", "options": LARGE_BUFFERS}
    samples = tracer.trace(command, preload=preload, env=env, channel=channel)

    of_threads = samples.where(
        lambda sample: sample.values and sample.places and "main" not in sample.true_functions
    )
    of_threads.assert_true(*SAFE_FORMS)
    assert of_threads.where(lambda sample: sample.true_functions[0] == "free_late").events == 12000
    assert (
        of_threads.where(lambda sample: sample.truth.frames[0].module == "libc.so.6").events >= 3000
    )

    early, final = (list(map(int, line.split())) for line in samples.output.splitlines())
    print(f"resident and mapped KiB: {early} after 1000 threads, {final} after 3000")
    assert final[0] - early[0] < 500 and final[1] - early[1] < 8192


@pytest.mark.parametrize("forms, most_kib", [(("user", "id"), 13 << 10), (("modules",), 21 << 10)])
def test_shared_caches_stop_growing_with_call_sites(daemon, tracer, forms, most_kib):
    unread_session(daemon, *forms)
    # A long name fills the cache of words sooner.
    flags, name = ("-O2", "-DSITES=300000"), "many_sites" * 20
    program = tracer.program("many_sites.c", "sites.S", flags=flags, name=name)
    start, half_way, end = map(int, daemon.run([program, 2]).stdout.split())
    print(f"{half_way - start} KiB for 150,000 call sites, {end - start} KiB for 300,000")
    assert end - half_way < 512 and end - start < most_kib


def dynamic_symbols(path, defined):
    rows = [line.split() for line in readelf("--dyn-syms", path).splitlines()]
    symbols = [row for row in rows if len(row) > 7 and row[0][0].isdigit() and row[4] != "LOCAL"]
    return {row[7].split("@")[0] for row in symbols if (row[6] != "UND") == defined}


def listed(name):
    text = (Path(__file__).parent / name).read_text()
    return set(re.sub(r"#.*", "", text).split())


def test_imported_symbols(product):
    imported = dynamic_symbols(product.provider, defined=False)
    assert "lttng_ust_context_provider_register" in imported
    optional_event_data = {name for name in imported if name.startswith(EVENT_DATA)}
    assert imported - optional_event_data - listed("imports.txt") == set()


def test_exported_symbols(product):
    exported = dynamic_symbols(product.provider, defined=True)
    private = {name for name in exported if name.startswith("lttng_ust_callstack_private_")}
    assert exported - private == listed("exports.txt")
    symbols = readelf("--dyn-syms", product.provider)
    assert private == set(re.findall(r"(\w+)@@LTTNG_UST_CALLSTACK_PRIVATE", symbols))


def test_nothing_is_bound_lazily_or_unloaded(product):
    dynamic = readelf("--dynamic", product.provider)
    assert re.search(r"FLAGS_1.* NOW.* NODELETE", dynamic)
    assert "libunwind" not in dynamic
