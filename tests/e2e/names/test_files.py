# SPDX-License-Identifier: MIT
"""What names makes of files that are missing, replaced or damaged, and how it reads them."""

import os
import random
import re
import resource
import shutil
import struct
import time

import pytest

from support.product import PROVIDER

BUILD_IDS = pytest.mark.parametrize("build_id", ["-Wl,--build-id", "-Wl,--build-id=none"])
NAMED = ["hidden", "enter"]
SECTION_TABLE_OFFSET = 0x28
SECTION_SIZE = 64


@pytest.fixture
def session(daemon):
    return daemon.start("names", "modules")


def plugin_words(event, form="names"):
    assert event.stack("names").frames[3:5] == ["call", "main"]
    return event.stack(form).frames[1:3]


def assert_offsets(event):
    assert plugin_words(event) == plugin_words(event, "modules")
    assert all(re.fullmatch(r"lib\w+\.so\+0x\w+", word) for word in plugin_words(event))


def section_table(content):
    return struct.unpack_from("=Q", content, SECTION_TABLE_OFFSET)[0]


def make_fifo(path):
    path.unlink()
    os.mkfifo(path)


def make_directory(path):
    path.unlink()
    path.mkdir()


def make_empty(path):
    path.unlink()
    path.touch()


def forbid(path):
    path.chmod(0)


def cut_section_table(path):
    os.truncate(path, section_table(path.read_bytes()) + SECTION_SIZE + 1)


@BUILD_IDS
def test_a_file_that_cannot_be_read_gives_offsets(session, start_host, plugin, build_id):
    damages = [os.unlink, make_fifo, make_directory, make_empty, forbid, cut_section_table]
    host = start_host(as_ordinary_user=True)
    for damage in damages:
        library = plugin(build_id, name=f"lib{damage.__name__}.so")
        host.load(library)
        damage(library)
        host.call()
    host.finish()
    events = session.events()
    assert len(events) == len(damages)
    for event in events:
        assert_offsets(event)


@BUILD_IDS
def test_a_replaced_file_gives_offsets(session, start_host, plugin, build_id):
    library = plugin(build_id)
    host = start_host().load(library)
    plugin(build_id, "-DHIDDEN=forged", name="new.so").rename(library)
    host.call().finish()
    (old,) = session.events()
    assert_offsets(old)


@BUILD_IDS
def test_a_library_loaded_in_anothers_place_has_its_own_names(
    session, start_host, plugin, build_id
):
    library = plugin(build_id)
    host = start_host().load(library).call()
    plugin(build_id, "-DHIDDEN=second", name="new.so").rename(library)
    host.load(library).call().finish()
    assert [plugin_words(event) for event in session.events()] == [NAMED, ["second", "enter"]]


def test_the_same_build_installed_again_keeps_its_names(session, start_host, plugin):
    library = plugin("-Wl,--build-id")
    host = start_host().load(library)
    plugin("-Wl,--build-id", name="new.so").rename(library)
    host.call().finish()
    assert [plugin_words(event) for event in session.events()] == [NAMED]


def test_a_relative_path_survives_a_change_of_directory(session, start_host, plugin, workdir):
    (workdir / "other").mkdir()
    plugin()
    plugin("-DHIDDEN=forged", name="other/libplugin.so")
    start_host(cwd=workdir).load("./libplugin.so").send("chdir", "other").call().finish()
    assert [plugin_words(event) for event in session.events()] == [NAMED]


def test_a_deleted_program_gives_offsets(session, start_host, host_program, plugin, workdir):
    program = shutil.copy(host_program, workdir / "gone")
    host = start_host(program).load(plugin())
    program.unlink()
    host.call().finish()
    (event,) = session.events()
    offsets = event.stack("modules").frames
    assert offsets[0].startswith("gone+0x")
    assert event.stack("names").frames[:4] == [offsets[0], *NAMED, offsets[3]]


def test_a_file_cut_after_it_was_read_keeps_its_names(session, start_host, plugin):
    library = plugin()
    host = start_host().load(library).call()
    os.truncate(library, library.read_bytes().index(b"GCC: ("))
    host.call(2).finish()
    assert session.events()[1].stack("names").frames[1:4] == ["hidden", *NAMED]


def test_a_malformed_section_table_gives_no_wrong_name(session, start_host, plugin, workdir):
    original = plugin().read_bytes()
    table = section_table(original)
    # The ELF header's fields for sections, then those of the symbol and string tables.
    places = [SECTION_TABLE_OFFSET, 0x3A, 0x3C]
    for start in range(table, len(original), SECTION_SIZE):
        if struct.unpack_from("=I", original, start + 4)[0] in (2, 3):
            places += [start + field for field in (4, 24, 32, 40, 56)]
    chance = random.Random(1)
    host = start_host()
    for number, place in enumerate(places * 4):
        content = bytearray(original)
        content[place : place + 2] = chance.choice([b"\0\0", b"\xff\xff", chance.randbytes(2)])
        (workdir / f"lib{number}.so").write_bytes(content)
        host.load(workdir / f"lib{number}.so").call()
    host.finish()
    events = session.events()
    assert len(events) == len(places) * 4
    for event in events:
        for word, name, offset in zip(plugin_words(event), NAMED, plugin_words(event, "modules")):
            assert word in (name, offset)
    assert any(plugin_words(event) == plugin_words(event, "modules") for event in events)


def test_no_free_descriptor_gives_offsets_until_there_is_one(session, start_host, plugin):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (4096, 4096))

    host = start_host(preexec_fn=limit).load(plugin())
    host.send("exhaust").call().call().send("release").call().finish()
    *_, without, later = session.events()
    assert without.value("names") == without.value("modules")
    assert plugin_words(later) == NAMED


@pytest.mark.parametrize(
    "call, error, is_passing",
    [("openat", "ENFILE", True), ("read", "EIO", True), ("openat", "EACCES", False)],
)
def test_only_a_lasting_failure_is_remembered(
    session, start_host, host_program, plugin, workdir, call, error, is_passing
):
    library = plugin()
    strace = ["strace", "-qq", "-o", workdir / "log", "-P", library, "-E", f"LD_PRELOAD={PROVIDER}"]
    # The first such call is the loader's.
    strace += [f"--inject={call}:error={error}:when=2"]
    host = start_host(*strace, host_program, preload=()).load(library).call()
    time.sleep(1.1 if call == "read" else 0)
    host.call(2).finish()
    failed, later = session.events()
    assert failed.stack("names").frames[1] == failed.stack("modules").frames[1]
    offsets = later.stack("modules").frames[1:4]
    assert later.stack("names").frames[1:4] == (["hidden", *NAMED] if is_passing else offsets)


@pytest.mark.parametrize("form, opens", [("names", 1), ("modules", 0)])
def test_a_file_is_opened_once_read_and_closed(
    daemon, start_host, host_program, plugin, workdir, form, opens
):
    session = daemon.start(form)
    library, log = plugin(), workdir / "log"
    strace = ["strace", "-qq", "-o", log, "-P", library, "-E", f"LD_PRELOAD={PROVIDER}"]
    start_host(*strace, host_program, preload=()).load(library).call().call(2).send("afar").finish()
    assert len(session.events()) == 3
    _loaders, *ours = re.findall(r"^open.*?^close.*?$", log.read_text(), re.M | re.S)
    assert len(ours) == opens == log.read_text().count("openat(") - 1
    for calls in ours:
        assert "O_CLOEXEC" in calls.splitlines()[0]
        assert "\nread(" in calls and "\nmmap(" not in calls
