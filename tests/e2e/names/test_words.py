# SPDX-License-Identifier: MIT
"""The words of the names and modules forms, against /proc, nm and addr2line."""

import functools
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote_to_bytes

import pytest
from support.sequences import zip_evenly

FORMS = ("user", "names", "modules")


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def functions_in(path):
    listing = output_of("nm", "-S", "--defined-only", path) or output_of(
        "nm", "-SD", "--defined-only", path
    )
    rows = re.findall(r"^(\w+) (\w+) [TtWi] ([^@\s]+)", listing, re.M)
    return [(int(start, 16), int(size, 16), name) for start, size, name in rows]


@functools.cache
def link_address(path):
    return int(re.search(r"LOAD +\S+ (\S+)", output_of("readelf", "-lW", path))[1], 16)


def locate(maps, address):
    """The file that is mapped at an address, and the address in that file."""
    rows = re.findall(r"^(\w+)-(\w+) .* (/.*)$", maps, re.M)
    path = next(path for start, end, path in rows if int(start, 16) <= address < int(end, 16))
    first = min(int(start, 16) for start, _, other in rows if other == path)
    return Path(path), address - first + link_address(path)


def check_against_nm(event, maps):
    user, names, modules = (event.stack(form) for form in FORMS)
    assert user.mark == names.mark == modules.mark == ""
    is_exact = False
    for address, name, offset in zip_evenly(user.frames, names.frames, modules.frames):
        if address == "<signal>":
            assert name == offset == address
        else:
            path, in_file = locate(maps, int(address, 16))
            # The word has the name that the loader was given, which may be a link's.
            module, number = offset.rsplit("+", 1)
            assert path.with_name(module).samefile(path) and number == f"{in_file:#x}"
            instruction = in_file - (not is_exact)
            covering = [n for at, size, n in functions_in(path) if at <= instruction < at + size]
            assert name in (covering or [offset])
        is_exact = address == "<signal>"


def record_and_check(daemon, start_host, program, library):
    session = daemon.start(*FORMS)
    host = start_host(program).load(library).call(3).call(3).send("afar")
    maps = Path(f"/proc/{host.process.pid}/maps").read_text()
    host.finish()
    events = session.events()
    assert len(events) == 3 and "<signal>" in events[2].stack("names").frames
    for event in events:
        check_against_nm(event, maps)
    return events[0]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("linking", ["-pie", "-no-pie"])
def test_words_agree_with_binutils(daemon, build, start_host, plugin, compiler, linking):
    program = build.traced("names/host.c", flags=("-O2", "-fPIE", linking), compiler=compiler)
    library = plugin(compiler=compiler)
    event = record_and_check(daemon, start_host, program, library)
    expected = ["fire", "hidden", "hidden", "hidden", "enter", "call", "main"]
    assert event.stack("names").frames[:7] == expected
    for name, word in zip(expected, event.stack("modules").frames):
        module, offset = word.split("+")
        path = {"host": program, "libplugin.so": library}[module]
        lines = output_of("addr2line", "-fi", "-e", path, hex(int(offset, 16) - 1)).splitlines()
        assert lines[-2] == name


def test_a_stripped_function_does_not_take_its_neighbours_name(
    daemon, start_host, host_program, plugin
):
    library = plugin("-s", "-fno-toplevel-reorder")
    event = record_and_check(daemon, start_host, host_program, library)
    names = event.stack("names").frames
    assert names[1:5] == [*event.stack("modules").frames[1:4], "enter"]
    starts = {name: start for start, _, name in functions_in(library)}
    assert starts["neighbour_before"] < int(names[1].split("+")[1], 16) < starts["enter"]


def test_cxx_names_stay_as_the_linker_spells_them(daemon, start_host, host_program, plugin):
    event = record_and_check(daemon, start_host, host_program, plugin(compiler="g++"))
    assert event.stack("names").frames[1] == "_ZL6hiddenPFvvEi"


@pytest.mark.parametrize("form", ["names", "modules"])
def test_options_and_marks_are_those_of_user(daemon, start_host, plugin, form):
    session = daemon.start(form, f"{form}_2", f"{form}_fp_4", f"{form}_libunwind")
    without_cfi = plugin("-fno-asynchronous-unwind-tables", "-fno-unwind-tables", name="bare.so")
    start_host().load(plugin()).call().load(without_cfi).call().finish()
    whole, guessed = session.events()
    frames = whole.stack(form).frames
    assert whole.value(f"{form}_2") == " ".join([*frames[:2], "..."])
    assert whole.value(f"{form}_fp_4") == " ".join([*frames[:4], "..."])
    assert whole.value(f"{form}_libunwind") == " ".join(frames)
    assert guessed.stack(form).mark == "?"
    assert guessed.stack(form).frames[3:5] == frames[3:5]


ODD_NAMES = [
    b"two frames",
    b"line\nbreak\ttab\x1b[0m",
    b"...",
    b"?",
    b"<signal>",
    b"0x401000",
    b"libc.so.6+0x1234",
    b"#12",
    b"@1:0:1",
    b'quote"\\',
    b"%20",
    b"caf\xc3\xa9\xff",
]


def test_odd_bytes_in_a_function_name_forge_no_frame(daemon, start_host, plugin, workdir):
    placeholder = b"P" * 40
    original = plugin(f"-DHIDDEN={placeholder.decode()}").read_bytes()
    session = daemon.start("user", "names")
    host = start_host()
    for number, name in enumerate(ODD_NAMES):
        library = workdir / f"odd{number}.so"
        library.write_bytes(original.replace(placeholder, name.ljust(len(placeholder), b"\0")))
        host.load(library).call()
    host.finish()
    for name, event in zip_evenly(ODD_NAMES, session.events()):
        words = event.value("names").split(" ")
        assert len(words) == len(event.stack().frames)
        assert unquote_to_bytes(words[1]) == name and words[2] == "enter"
        assert re.fullmatch(r"[!-~]+", words[1])
        assert not re.match(r"\.\.\.$|\?$|[<#@0]|.*\+", words[1])


def test_odd_bytes_in_a_file_name_forge_no_frame(daemon, start_host, plugin):
    session = daemon.start("user", "modules")
    host = start_host()
    for name in ODD_NAMES:
        host.load(plugin(name=name.decode(errors="surrogateescape"))).call()
    host.finish()
    for name, event in zip_evenly(ODD_NAMES, session.events()):
        words = event.value("modules").split(" ")
        assert len(words) == len(event.stack().frames)
        module = re.fullmatch(r"([!-~]+)\+0x[0-9a-f]+", words[1])[1]
        assert unquote_to_bytes(module) == name and module[0] not in "<#@"


@pytest.mark.parametrize("form", ["names", "modules"])
def test_the_longest_value_is_cut_between_words(daemon, start_host, plugin, form):
    limits = {form: 4000, f"{form}_129": 32000, f"{form}_1024": 32000}
    session = daemon.start(*limits)
    library = plugin(f"-DHIDDEN={'f' * 250}", name="m" * 250)
    start_host().load(library).call(500).call(500).finish()
    cold, warm = session.events()
    for context, limit in limits.items():
        stack = cold.stack(context)
        assert limit - 270 < len(cold.value(context)) <= limit
        assert stack.mark == "..." and warm.value(context) == cold.value(context)
        assert all(re.fullmatch(r"f{250}|m{250}\+0x\w{4}", word) for word in stack.frames[1:])


def test_a_name_longer_than_the_value_ends_it(daemon, start_host, plugin):
    session = daemon.start("names", "names_1024")
    start_host().load(plugin(f"-DHIDDEN={'f' * 5000}")).call().finish()
    (event,) = session.events()
    assert event.value("names") == "fire ..."
    assert event.stack("names_1024").frames[:3] == ["fire", "f" * 5000, "enter"]
