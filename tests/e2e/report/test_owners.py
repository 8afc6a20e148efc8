# SPDX-License-Identifier: MIT
"""Whose a block is: the program's, a runtime's or the tracer's. valgrind is the oracle."""

import re
import subprocess

import pytest

from support.product import LIBC_WRAPPER, PROVIDER, SOURCE


def in_use_at_exit(*command):
    log = subprocess.run(["valgrind", *command], capture_output=True, text=True).stderr
    return int(re.search(r"in use at exit: ([\d,]+) bytes", log)[1].replace(",", ""))


@pytest.fixture
def owners(build):
    return build("report/owners.c")


def leaks(tool, trace, *options):
    return tool.report(trace, "--by=leaks", *options)["value"]


PARTS = "memstream iconv locales wide databases patterns files backtrace threads".split()


def test_what_libc_keeps_is_no_leak_with_or_without_its_symbols(tool, owners, with_stripped_libc):
    script = f'for part in {" ".join(PARTS)}; do "$0" $part; done'
    for prefix in ((), with_stripped_libc):
        heaps = tool.report(tool.record(*prefix, "sh", "-c", script, owners))["heaps"]
        assert [heap["leaks"] for heap in heaps if heap["process"] == "owners"] == [0] * len(PARTS)


@pytest.mark.parametrize("part", ["memstream", "locales", "patterns", "files"])
def test_what_the_program_asked_libc_for_is_its_own(tool, owners, with_stripped_libc, part):
    expected = in_use_at_exit(owners, part, "forget")
    for prefix in ((), with_stripped_libc):
        assert leaks(tool, tool.record(*prefix, owners, part, "forget")) == expected > 0


@pytest.mark.parametrize(
    "part, function",
    [("iconv", "iconv_open"), ("databases", "getaddrinfo"), ("backtrace", "backtrace_symbols")],
)
def test_a_result_leaks_beside_the_caches_that_made_it(tool, owners, part, function):
    stacks = tool.folded(tool.record(owners, part, "forget"), "leaks")
    assert stacks and all(function in stack for stack in stacks)


@pytest.mark.parametrize("form", ["user", "names"])
def test_a_block_from_under_lttngs_fclose_is_the_programs(tool, owners, daemon, form):
    session = daemon.start(form, events="lttng_ust_libc:*,lttng_ust_callstack:*")
    preload = (LIBC_WRAPPER, "liblttng-ust-fd.so", PROVIDER)
    daemon.run([owners, "memstream", "forget"], preload=preload)
    assert leaks(tool, session.finish()) == 100001


@pytest.mark.parametrize("libs", [(), ("-static-libstdc++",), ("-l:libtcmalloc_minimal.so.4",)])
def test_the_cxx_runtime_leaks_nothing(tool, build, libs):
    trace = tool.record(build("report/linked_runtime.cpp", libs=("-Wl,--no-as-needed", *libs)))
    assert leaks(tool, trace) == 40


def test_a_stripped_programs_pool_for_exceptions_is_no_leak(tool, build):
    libs = ("-s", "-Wl,-u,__cxa_allocate_exception", "-static-libstdc++")
    trace = tool.record(build("report/under.c", flags=("-xc++",), libs=libs, compiler="g++"))
    assert leaks(tool, trace) == 8040 < leaks(tool, trace, "--all") - 72000


@pytest.mark.parametrize("flags", [("-g",), ("-O", "-Cstrip=debuginfo")])
def test_rusts_runtime_leaks_nothing(tool, workdir, flags):
    source = SOURCE / "tests/apps/report/linked_runtime.rs"
    subprocess.run(["rustc", *flags, source, "-o", workdir / "rust"], check=True)
    assert leaks(tool, tool.record(workdir / "rust", stdin=subprocess.DEVNULL)) == 40


def test_a_thread_that_nobody_joined_leaks_where_it_was_created(tool, owners, with_stripped_libc):
    """The first of them takes over the table of a thread that was joined."""
    for prefix in ((), with_stripped_libc):
        trace = tool.record(*prefix, owners, "threads", "forget")
        stacks = tool.folded(trace, "leaks")
        assert list(stacks) == ["main;use_threads;pthread_create"]
        assert sum(stacks.values()) >= 2 * 272
    assert "in 2 blocks, with 2 threads that nobody joined" in tool.run("report", trace).stdout
    assert leaks(tool, trace, "--ignore=use_threads") == 0


def test_threads_that_are_released_in_any_way_and_order_leak_nothing(tool, build):
    assert tool.folded(tool.record(build("report/named_threads.c")), "leaks") == {}


def test_openmp_leaks_neither_its_tables_nor_its_threads(tool, build):
    assert leaks(tool, tool.record(build("report/parallel.c", flags=("-O2", "-fopenmp")))) == 40
