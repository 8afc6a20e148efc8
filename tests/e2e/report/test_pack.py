# SPDX-License-Identifier: MIT
"""pack, and reading what it wrote."""

import io
import json
import os
import random
import shutil
import signal
import subprocess
import tarfile

import pytest

from support.recording import count_events, tree_size

QUESTIONS = [
    ["report"],
    ["report", "--by=leaks", "--format=json"],
    ["report", "--by=bytes", "--all", "--format=folded"],
    ["report", "--by=leaks", "--suppressions=known"],
    ["report", "--by=leaks", "--focus=strfry", "--fail-above=0"],
    ["report", "--by=leaks", "--focus=mistyped", "--fail-above=0"],
    ["view", "--json"],
    ["doctor"],
]


@pytest.fixture
def temporary(tool):
    """Packs are unpacked here, and nothing may stay."""
    directory = tool.directory / "tmp"
    directory.mkdir()
    tool.env["TMPDIR"] = str(directory)
    yield directory
    assert not list(directory.iterdir())


def ask_all(tool, name):
    (tool.directory / "known").write_text("leak:leak_three\nleak:strdup\n")
    results = [tool.run(first, name, *rest, status=None) for first, *rest in QUESTIONS]
    return [(each.returncode, each.stdout, each.stderr) for each in results]


def write_archive(path, *entries):
    plain = io.BytesIO()
    with tarfile.open(fileobj=plain, mode="w") as archive:
        for name, kind, content in entries:
            entry = tarfile.TarInfo(name)
            entry.type = kind
            if kind == tarfile.REGTYPE:
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
            else:
                entry.linkname = content
                archive.addfile(entry)
    subprocess.run(["zstd", "-qf", "-o", path], input=plain.getvalue(), check=True)


@pytest.mark.parametrize("way", ["record", "ordinary", "stripped", "by hand", "by state dump"])
def test_the_same_output_without_the_binaries(tool, build, by_hand, temporary, way):
    program = shutil.copy(build("report/heap_cases.c"), tool.directory / "program")
    if way == "stripped":
        subprocess.run(["strip", program], check=True)
    if way.startswith("by"):
        trace = by_hand(program, modules="provider" if way == "by hand" else "dump")
    else:
        trace = tool.record(program, options=["--no-compact"] * (way == "ordinary"))
    shutil.copytree(trace, tool.directory / "subject")
    before = ask_all(tool, "subject")
    assert ("program+0x" if way == "stripped" else "heap_cases.c:") in before[0][1]
    tool.run("pack", "subject")
    os.unlink(program)
    assert ask_all(tool, "subject")[0] != before[0]
    shutil.rmtree(tool.directory / "subject")
    os.rename(tool.directory / "subject.tar.zst", tool.directory / "subject")
    for expected, found in zip(before, ask_all(tool, "subject")):
        assert found == expected


def test_a_comparison_of_packs(tool, version_traces, temporary):
    for trace, name in zip(version_traces, "ab"):
        tool.run("pack", trace, "-o", name)
    expected = tool.report(version_traces[1], "--diff", version_traces[0], "--by=bytes")["stacks"]
    for after, before in (("b", "a"), ("b", version_traces[0])):
        assert expected and tool.report(after, "--diff", before, "--by=bytes")["stacks"] == expected


def test_it_is_small_and_standard_tools_unpack_it(tool):
    script = 'my %rows = map { $_ => ["row $_"] } 1 .. 20000'
    trace = tool.record("perl", "-e", script, options=["--no-compact"])
    tool.run("pack", trace, "-o", "one.tar.zst")
    assert (tool.directory / "one.tar.zst").stat().st_size < tree_size(trace) / 5
    (tool.directory / "out").mkdir()
    subprocess.run(["tar", "-C", "out", "-xf", "one.tar.zst"], cwd=tool.directory, check=True)
    assert count_events(tool.directory / "out") == count_events(trace)
    assert tool.report(tool.directory / "out" / trace.name)["sure"]


def test_what_a_trace_lacks_goes_with_it(tool, heap_trace, temporary):
    trace = shutil.copytree(heap_trace, tool.directory / "gappy")
    (trace / ".incomplete").write_text("a process is missing\tRecord again.\n")
    assert "process is missing" in tool.run("pack", trace, "-o", "one").stderr
    assert not tool.report("one")["sure"]
    assert f"Pack '{trace}'" in tool.run("pack", trace / "ust", "-o", "one", status=2).stderr
    assert not tool.report("one")["sure"]


def test_every_damage_is_noticed(tool, heap_trace, temporary):
    tool.run("pack", heap_trace, "-o", "one")
    whole, chance = (tool.directory / "one").read_bytes(), random.Random(1)
    for place in [len(whole) - 1, *chance.sample(range(8, len(whole)), 8)]:
        flipped = whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]
        for damaged in (flipped, whole[:place]):
            (tool.directory / "bad").write_bytes(damaged)
            result = tool.run("report", "bad", status=2)
            assert "cannot read the pack 'bad'" in result.stderr and not result.stdout


@pytest.mark.parametrize(
    "entries",
    [
        [("../escaped", tarfile.REGTYPE, b"x")],
        [("t/../../escaped", tarfile.REGTYPE, b"x")],
        [("DIRECTORY/escaped", tarfile.REGTYPE, b"x")],
        [("t", tarfile.SYMTYPE, "DIRECTORY"), ("t/escaped", tarfile.REGTYPE, b"x")],
        [("t/metadata", tarfile.LNKTYPE, "DIRECTORY/bad")],
        [("t/metadata", tarfile.FIFOTYPE, "")],
    ],
)
def test_nothing_is_written_outside_its_directory(tool, temporary, entries):
    def placed(value):
        return value.replace("DIRECTORY", str(tool.directory)) if isinstance(value, str) else value

    write_archive(tool.directory / "bad", *(map(placed, entry) for entry in entries))
    assert "no plain file inside its directory" in tool.run("view", "bad", status=2).stderr
    assert not list(tool.directory.rglob("escaped"))


def test_names_of_any_shape(tool, heap_trace):
    tool.run("pack", heap_trace, "-o", "one")
    subprocess.run(["tar", "--zstd", "-xf", "one"], cwd=tool.directory, check=True)
    file = tool.directory / heap_trace.name / ".names.json"
    names, chance = json.loads(file.read_text()), random.Random(2)

    def garble(value):
        if chance.random() < 0.03:
            return chance.choice([None, -1, 1e99, "x", [], [[]], {}, True])
        if isinstance(value, dict):
            return {key: garble(item) for key, item in value.items()}
        return [garble(item) for item in value[:200]] if isinstance(value, list) else value

    for _ in range(10):
        file.write_text(json.dumps({"version": 1, "modules": garble(names["modules"])}))
        assert tool.report(file.parent, "--focus=main")["version"] == 1
    for text, cause in (("{", "names are damaged"), ('{"version": 2}', "newer release")):
        file.write_text(text)
        assert cause in tool.run("report", file.parent, status=2).stderr


def test_a_signal_leaves_no_directory(tool, temporary):
    trace = tool.record("sqlite3", ":memory:", "select 1")
    tool.run("pack", trace, "-o", "one")
    command = [tool.path, "view", "--json", "one"]
    with subprocess.Popen(
        command, cwd=tool.directory, env=tool.env, stdout=subprocess.PIPE
    ) as viewer:
        assert viewer.stdout.read(1) and list(temporary.iterdir())
        viewer.terminate()
        assert viewer.wait() == -signal.SIGTERM
