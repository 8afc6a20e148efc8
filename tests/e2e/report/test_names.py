# SPDX-License-Identifier: MIT
"""Frames get the right names, or none."""

import json
import os
import re
import shutil
import socket
import subprocess
import urllib.request

import pytest

from support.analysis import functions
from support.ctf import TraceWriter
from support.daemon import wait_until
from support.naming import (
    BASE,
    assert_named,
    assert_offsets,
    build_id,
    expected,
    instructions,
    places,
    split_debug_info,
)
from support.sequences import zip_evenly


@pytest.fixture
def program(build, workdir):
    """A copy that the test may change, at a path with a space."""
    (workdir / "my bin").mkdir()
    return workdir / shutil.copy(build("report/naming.c"), workdir / "my bin")


@pytest.fixture
def other_build(build):
    return build("report/naming.c", flags=["-O0"])


@pytest.mark.parametrize(
    "compiler, flags",
    [
        ("gcc", f"-fuse-ld={linker} {kind}")
        for linker in ("bfd", "gold", "lld")
        for kind in ("-pie -gdwarf-5", "-no-pie -gdwarf-4")
    ]
    + [("clang", "-gdwarf-5 -fuse-ld=lld"), ("gcc", "-gz -flto"), ("gcc", "-gsplit-dwarf")],
)
def test_every_toolchain_gives_the_same_names_and_lines(tool, build, compiler, flags):
    trace = tool.record(build("report/naming.c", flags=("-O2", *flags.split()), compiler=compiler))
    assert_named(tool, trace)
    frames = places(tool.frames(trace, 222))
    assert frames[:3] == expected("never_returns", "ends_in_call", "handler goes on")
    assert frames[3:6] == [("<signal>", None, None), *expected("faults_at_once", "main faults")]


@pytest.mark.parametrize("flags", ["-pie", "-no-pie", "-pie -fuse-ld=lld -Wl,--image-base=0x10000"])
def test_the_state_dump_alone_names_frames(tool, build, by_hand, flags):
    program = build("report/naming.c", flags=("-O2", *flags.split()))
    assert_named(tool, by_hand(program, modules="dump"))


def test_the_modules_form_gives_lines_too(tool, program):
    assert_named(tool, tool.record(program, options=["--stacks=modules"]))


@pytest.mark.parametrize("compiler, flag", [("g++", "-gdwarf-4"), ("clang++", "-gdwarf-5")])
def test_thousands_of_addresses_agree_with_llvm_symbolizer(tool, build, writer, compiler, flag):
    program = build("report/templates.cpp", flags=("-O2", flag), compiler=compiler)
    addresses = instructions(program)
    writer.process()
    writer.module(program, BASE, bytes.fromhex(build_id(program)))
    for address in addresses:
        writer.event("app:at", hex(BASE + address + 1))
    oracle = subprocess.run(
        ["llvm-symbolizer", f"--obj={program}", "--output-style=JSON", "--no-demangle"],
        input="\n".join(map(hex, addresses)),
        text=True,
        capture_output=True,
        check=True,
    )
    compared = 0
    for event, line in zip_evenly(tool.view(writer.save()), oracle.stdout.splitlines()):
        theirs = json.loads(line)["Symbol"]
        if not theirs[0]["Line"]:
            continue
        compared += 1
        for ours, frame in zip_evenly(event["frames"], theirs):
            assert os.path.normpath(ours["file"]) == os.path.normpath(frame["FileName"]), line
            assert ours["line"] == frame["Line"], line
            assert same_function(ours["symbol"], frame["FunctionName"]), line
    assert compared > 2000


def same_function(*names):
    """Copies (f.cold) and the variants of a constructor or destructor are one function."""
    return len({re.sub(r"\..*|(?<=[CD])[0-5](?=[EI])", "", name) for name in names}) == 1


def test_cpp_names_are_demangled_and_long_ones_shortened(tool, build):
    trace = tool.record(build("report/templates.cpp", flags=("-O2", "-gdwarf-4"), compiler="g++"))
    frame = tool.frames(trace, 444)[0]
    assert frame["function"].startswith("text::keep<std::map<std::__cxx11::basic_string<char, ")
    assert frame["signature"] == subprocess.check_output(
        ["c++filt", "--no-verbose", frame["symbol"]], text=True
    ).strip("\n")
    assert "  text::keep<...> at " in tool.run("report", trace, "--by=leaks").stdout
    assert frame["signature"] in tool.run("report", trace, "--by=leaks", "--full-names").stdout
    assert list(tool.folded(trace, "bytes", "--focus=text::keep").values()) == [444]
    parsing = tool.folded(trace, "bytes", "--focus=text::Parser::parse")
    assert parsing and all(stack.startswith("main;text::Parser::parse;") for stack in parsing)


def test_rust_names_are_demangled(tool, writer):
    legacy = "_ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h0123456789abcdefE.llvm.123"
    writer.malloc(1, 1, f"{legacy} _RNvNtCs1234_7mycrate6parser5parse grow.constprop.0")
    names = ["alloc::raw_vec::RawVec<T,A>::grow_one", "mycrate::parser::parse", "grow"]
    assert functions(tool.frames(writer.save(), 1)) == names


@pytest.mark.parametrize("flag", ["-Wl,--build-id", "-Wl,--build-id=none"])
def test_a_debug_link_is_followed_and_checked(tool, build, program, flag):
    shutil.copy(build("report/naming.c", flags=("-O2", flag)), program)
    debug_file = program.parent / ".debug" / "naming.dbg"
    split_debug_info(program, debug_file, link=True)
    trace = tool.record(program)
    assert_named(tool, trace)
    shutil.copy(build("report/naming.c", flags=("-O0", flag)), debug_file)
    assert_offsets(tool, trace, "missing-symbols")


def test_a_debug_file_is_found_by_build_id(tool, program, workdir):
    identity = build_id(program)
    directory = workdir / "root/usr/lib/debug"
    split_debug_info(
        program, directory / ".build-id" / identity[:2] / f"{identity[2:]}.debug", False
    )
    trace = tool.record(program)
    assert_offsets(tool, trace, "missing-symbols")
    assert_named(tool, trace, "--symbols", directory)
    program.unlink()
    assert_named(tool, trace, "--sysroot", workdir / "root")


def test_one_warning_names_the_stripped_modules_of_the_rows_shown(tool, writer, program, workdir):
    writer.process()
    for number, name in enumerate(["large", "middle", "small"], 1):
        subprocess.run(["strip", program, "-o", workdir / name], check=True)
        writer.module(workdir / name, number << 32, bytes.fromhex(build_id(program)))
        writer.malloc(1000 // number, 16 * number, hex((number << 32) + 0x1100))
    writer.free(0)
    trace = writer.save()
    text = tool.run("report", trace, "--by=bytes", "--top=2").stdout
    (warning,) = re.findall("Warning: (.*) are stripped", text)
    assert warning == f"{workdir}/large, {workdir}/middle" and "small" not in text
    assert tool.warnings(trace, "--by=bytes").count("missing-symbols") == 1


def test_another_build_is_never_used(tool, program, other_build, workdir):
    trace = tool.record(program)
    copy = workdir / "root" / program.relative_to("/")
    copy.parent.mkdir(parents=True)
    program.rename(copy)
    assert_offsets(tool, trace, "missing-module")
    shutil.copy(other_build, program)
    assert_offsets(tool, trace, "other-build")
    assert_offsets(tool, trace, "other-build", "--symbols", other_build.parent)
    assert tool.run("view", trace).stderr.count("warning") == 1
    assert_named(tool, trace, "--sysroot", workdir / "root")
    assert_named(tool, trace, "--symbols", copy.parent)


def test_the_state_dumps_build_id_is_checked_too(tool, program, other_build, by_hand):
    trace = by_hand(program, modules="dump")
    shutil.copy2(other_build, program)
    assert_offsets(tool, trace, "other-build")


def test_a_rebuilt_program_without_a_build_id_is_not_used(tool, build, program):
    shutil.copy(build("report/naming.c", flags=("-O2", "-Wl,--build-id=none")), program)
    trace = tool.record(program)
    assert_named(tool, trace)
    shutil.copy(build("report/naming.c", flags=("-O0", "-Wl,--build-id=none")), program)
    assert_offsets(tool, trace, "other-build")


def test_a_module_that_is_a_pipe_does_not_hang(tool, writer, workdir):
    os.mkfifo(workdir / "pipe")
    writer.module(workdir / "pipe", BASE, b"\1\2\3\4")
    writer.malloc(1, 1, hex(BASE + 0x10))
    assert functions(tool.frames(writer.save(), 1, timeout=60)) == ["pipe+0x10"]


def test_debuginfod_supplies_a_missing_program(tool, program, workdir):
    trace = tool.record(program)
    served = program.parent.rename(workdir / "served")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    identity = build_id(served / program.name)

    def is_indexed():
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            return opener.open(f"{url}/buildid/{identity}/debuginfo").read()
        except OSError:
            return False

    command = ["debuginfod", "-F", f"-p{port}", f"-d{workdir}/index", served]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(is_indexed, "debuginfod has the program")
            assert_offsets(tool, trace, "missing-module")
            assert_named(tool, trace, env={"DEBUGINFOD_URLS": url, "no_proxy": "127.0.0.1"})
        finally:
            server.kill()


@pytest.mark.parametrize("how", ["record", "dump"])
def test_libraries_that_share_an_address_keep_their_own_names(tool, build, by_hand, how):
    plugins = [
        build.library("report/plugin.c", flags=("-O2", f"-DWORK={name}", f"-DSIZE={size}"))
        for name, size in (("in_first", 7000), ("in_other", 9000))
    ]
    command = [build("report/plugin_host.c"), *plugins, plugins[0]]
    if how == "record":
        trace = tool.record(*command)
    else:
        trace = by_hand(*command, modules="dump", preload=["liblttng-ust-dl.so"])
    events = tool.view(trace, "--focus=in_*", "-e", "malloc")
    seen = [(event["fields"]["size"], *functions(event["frames"][:2])) for event in events]
    first = [(7001, "in_first", "set_up"), (7000, "in_first", "run")]
    assert seen == [*first, (9001, "in_other", "set_up"), (9000, "in_other", "run"), *first]
    loads = tool.view(trace, "-e", "module,load")
    starts = {
        (fields["path"], fields.get("start") or fields["baddr"])
        for fields in (event["fields"] for event in loads)
        if "libplugin" in fields["path"]
    }
    assert len({start for _, start in starts}) < len(starts), "the address was not reused"


def test_hosts_with_the_same_pid_and_addresses_stay_apart(tool, build, workdir):
    programs = {"alpha": ("naming.c", "holder"), "beta": ("versions.c", "steady")}
    for host, (source, function) in programs.items():
        program = build(f"report/{source}")
        writer = TraceWriter(workdir / "all" / host / "ust", host=host)
        writer.process()
        writer.module(program, BASE, bytes.fromhex(build_id(program)))
        writer.malloc(len(host), 0x10, hex(BASE + instructions(program, function)[-1] + 1))
        writer.free(0)
        writer.save()
    report = tool.report(workdir / "all", "--by=leaks")
    assert [(row["frames"][-1]["function"], row["value"]) for row in report["stacks"]] == [
        ("holder", 5),
        ("steady", 4),
    ]
    assert [heap["host"] for heap in report["heaps"]] == ["alpha", "beta"]
    assert " beta:versions[100] " in tool.run("view", workdir / "all").stdout


def test_kernel_stacks_are_named_by_the_process_they_came_from(tool, build, workdir):
    program = build("report/naming.c")
    entry = BASE + instructions(program, "faults_at_once")[0]
    after_call = BASE + instructions(program, "main")[-1] + 1
    kernel = TraceWriter(workdir / "both" / "kernel", kernel=True)
    kernel.event("kmem_mm_page_alloc", [entry, after_call], time=10, order=0)
    kernel.event("kmem_mm_page_alloc", [entry, 2**64 - 1], time=5000, order=1)
    kernel.event("kmem_mm_page_alloc", [entry], pid=200, time=6000, order=2)
    kernel.save()
    user = TraceWriter(workdir / "both" / "ust")
    user.process()
    user.module(program, BASE, bytes.fromhex(build_id(program)))
    user.save()
    assert [(functions(e["frames"]), e["end"]) for e in tool.view(workdir / "both")] == [
        (["faults_at_once", "main"], "incomplete"),
        (["faults_at_once"], "cut"),
        ([hex(entry)], "incomplete"),
    ]


def test_the_vdso_is_labelled(tool, build):
    trace = tool.record(build("report/in_vdso.c"))
    stacks = [functions(event["frames"]) for event in tool.view(trace, "-e", "malloc")]
    inside = [stack for stack in stacks if stack[2].startswith("[vdso]+0x")]
    assert inside and all(stack[:2] == ["handler", "<signal>"] for stack in inside)
    assert "missing-module" not in tool.warnings(trace)


def test_a_snapshot_is_named_by_a_later_state_dump(tool, build, daemon):
    session = daemon.create("--snapshot")
    events = "lttng_ust_libc:*,lttng_ust_statedump:*"
    small = ("--subbuf-size=512K", "--num-subbuf=4")
    session.channel("user", events=events, options=small).start()
    command = [build("report/churn.c"), 40000, 39000]
    preload = ("liblttng-ust-libc-wrapper.so", "liblttng-ust-callstack.so")
    with daemon.spawn(command, preload=preload, stdin=subprocess.PIPE) as running:
        assert running.stdout.readline() == "ready\n"
        daemon.lttng("regenerate", "statedump", "-s", session.name)
        daemon.lttng("snapshot", "record", "-s", session.name)
        running.communicate("\n")
    assert set(tool.folded(session.path, "allocations")) == {"main" + 9 * ";descend"}
    assert tool.warnings(session.path) == ["snapshot"]
