# SPDX-License-Identifier: MIT
"""include/lttng/ust-callstack.h, from C and C++, as pkg-config finds it once it is installed."""

import os
import re
import subprocess

import pytest

from support.examples import pkg_config_env

ALLOC = "lttng_ust_callstack_heap:alloc"
FREE = "lttng_ust_callstack_heap:free"
LANGUAGES = {
    "c": ("gcc", "-std=c99", "-O2"),
    "c-unoptimized-not-pie": ("gcc", "-O0", "-fno-pie", "-no-pie"),
    "c++": ("g++", "-std=c++11", "-O2"),
    "c++-clang": ("clang++", "-xc++", "-O2"),
}


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture
def pkg_config(product):
    env = {**os.environ, **pkg_config_env(product)}
    return lambda *options: output_of(
        "pkg-config", *options, "lttng-ust-callstack", env=env
    ).split()


@pytest.fixture(params=LANGUAGES)
def program(request, build, pkg_config):
    compiler, *flags = LANGUAGES[request.param]
    flags += ["-Wall", "-Wextra", "-Werror", *pkg_config("--cflags")]
    libs = pkg_config("--libs")
    return lambda name: build(f"api/{name}.c", compiler=compiler, flags=flags, libs=libs)


def test_captures_agree_with_backtrace_at_every_capacity(daemon, program):
    for case, checks in {"plain": 1, "deep": 1, "thread": 1, "signal": 2, "alternate": 2}.items():
        assert daemon.run([program("capture"), case], preload=()).stdout == f"{checks}\n"


def test_heap_events_have_their_callers_stack(daemon, program):
    session = daemon.start("names", events="lttng_ust_callstack_heap:*")
    daemon.run([program("heap")], preload=())
    assert [
        (e.name, e["heap"], e["ptr"], e.fields.get("size"), e.stack("names").frames[:2])
        for e in session.events()
    ] == [
        (ALLOC, "first", 0x1000, 16, ["take", "main"]),
        (ALLOC, "other", 0, 2**64 - 1, ["take", "main"]),
        (FREE, "first", 0x1000, None, ["give_back", "main"]),
    ]


def test_the_library_is_called_only_for_an_event_that_is_recorded(daemon, program):
    assert daemon.run([program("heap")], preload=()).stdout == "0 0\n"
    daemon.start(events=FREE)
    assert daemon.run([program("heap")], preload=()).stdout == "0 1\n"


def test_changed_code_is_forgotten(daemon, program):
    session = daemon.start("user", "names", events=ALLOC)
    result = daemon.run([program("rewrite")], preload=())
    assert result.stdout.split() == ["through", "through", "stopped"]
    events = session.events()
    assert len(events) == 3
    for event in events:
        assert len(event.stack().frames) == len(event.stack("names").frames) == event["size"]


@pytest.mark.parametrize(
    "compiler", [("gcc", "-xc", "-std=c99"), ("g++", "-xc++", "-std=c++11")], ids=["c", "c++"]
)
def test_the_header_stands_alone_and_is_standard(pkg_config, compiler):
    strict = ("-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-fsyntax-only")
    source = "#include <lttng/ust-callstack.h>\n" * 2
    assert output_of(*compiler, *strict, *pkg_config("--cflags"), "-", input=source) == ""


def test_every_declared_symbol_is_exported_with_a_version(product):
    header = (product.prefix / "include" / "lttng" / "ust-callstack.h").read_text()
    declared = re.findall(r"^(?:void|size_t|extern).* (lttng_ust_callstack_\w+)[(;]", header, re.M)
    exported = re.findall(
        r" [^A] (\S+)$", output_of("nm", "-D", "--defined-only", product.provider), re.M
    )
    exported = [name for name in exported if not name.endswith("@@LTTNG_UST_CALLSTACK_PRIVATE")]
    assert "lttng_ust_callstack_capture" in declared
    assert sorted(exported) == sorted(f"{name}@@LTTNG_UST_CALLSTACK_1" for name in declared)


def test_a_program_asks_for_the_soname_and_the_version(program):
    needs = output_of("readelf", "-V", program("capture"))
    assert re.search(r"File: liblttng-ust-callstack\.so\.0 .*\n.*LTTNG_UST_CALLSTACK_1", needs)


def test_pkg_config_has_the_packages_version(product, pkg_config):
    config = (product.build_dir / "config.h").read_text()
    assert pkg_config("--modversion") == re.findall(r'PACKAGE_VERSION "(.*)"', config)
