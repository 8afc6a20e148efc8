# SPDX-License-Identifier: MIT
"""--suppressions: the file, and what it matches. LeakSanitizer is the oracle."""

import os
import random
import re
import subprocess

import pytest

LEAKS = ("--by=leaks", "--fail-above=0")
SUPPRESSIONS = "# Known leaks\nleak:leak_three\n\nleak:^leak_after_*_realloc$\n"


@pytest.mark.parametrize(
    "content",
    [
        SUPPRESSIONS.encode(),
        SUPPRESSIONS.rstrip().encode("utf-8-sig"),
        SUPPRESSIONS.replace("\n", "\r\n").encode(),
        SUPPRESSIONS.replace("\n", "\r").encode(),
        SUPPRESSIONS.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + SUPPRESSIONS).encode("utf-16-be"),
        SUPPRESSIONS.replace("\n", " \u00a0\n\t").replace("leak:", "leak: ").encode(),
        SUPPRESSIONS.replace("Known", "Caf\xe9").replace("three", "three # old").encode("latin-1"),
        b"leak:heap_cases.c\n",
        b"leak:/heap_cases$\n",
        b"leak:^main$\n",
    ],
)
def test_suppressions_hold_however_they_were_saved(tool, heap_trace, workdir, content):
    (workdir / "leaks.supp").write_bytes(content)
    report = tool.report(heap_trace, *LEAKS, "--suppressions=leaks.supp")
    assert (report["value"], report["totals"]["suppressed_bytes"]) == (0, 3077)


def test_suppressions_hide_nothing_else(tool, heap_trace, workdir):
    (workdir / "one").write_text("leak:three\nleak:^after_failed\nleak:leak_after$\nleak:l?ak\n")
    leaks = tool.folded(heap_trace, "leaks", "--suppressions=one")
    assert leaks == {"main;leak_after_failed_realloc": 77}
    assert tool.folded(heap_trace, "bytes", "--suppressions=one")["main;leak_three"] == 3000


def test_many_patterns_match_as_each_would_alone(tool, writer, workdir):
    chance = random.Random(1)

    def word(shortest, longest, letters="qxz"):
        return "".join(chance.choices(letters, k=chance.randint(shortest, longest)))

    names = sorted({word(1, 12) for _ in range(400)})
    for number, name in enumerate(names):
        writer.malloc(1, 0x1000 + 16 * number, name)
    patterns = ["^qx$", "^z*q$"] + [
        word(0, 1, "^") + word(3, 5) + word(0, 1, "*") + word(3, 5) + word(0, 1, "$")
        for _ in range(300)
    ]
    (workdir / "many").write_text("".join(f"leak:{pattern}\n" for pattern in patterns))
    oracle = re.compile("|".join(patterns).replace("*", ".*"))
    left = {name for name in names if not oracle.search(name)}
    assert 50 < len(left) < len(names) - 50
    assert set(tool.folded(writer.save(), "leaks", "--suppressions=many")) == left


@pytest.mark.parametrize("line", ["leak_three", "leak:", "race:main", "{"])
def test_a_bad_suppression_is_named_by_its_line(tool, heap_trace, workdir, line):
    (workdir / "bad").write_text(f"# fine\r\n{line}\n")
    error = tool.run("report", heap_trace, "--suppressions=bad", status=2).stderr
    assert f"bad:2: '{line}'" in error and "leak:PATTERN" in error


def test_a_file_that_is_not_text_is_refused_with_the_cure(tool, heap_trace, workdir):
    (workdir / "bad").write_bytes(SUPPRESSIONS.encode("utf-16-be"))
    assert (
        "Save it as UTF-8" in tool.run("report", heap_trace, "--suppressions=bad", status=2).stderr
    )


PATTERNS = """malloc$ calloc realloc$ posix_memalign operator*new( ^operator*new[](unsigned*long)$
    ^shop::stock$ ^shop::stock(int)$ _ZN4shop (int)$x ^suppressed$ /suppressed$ inlined""".split()


def test_patterns_match_what_leaksanitizers_do(tool, build, workdir):
    flags = ("-O1", "-fno-omit-frame-pointer")
    trace = tool.record(build("report/suppressed.cpp", flags=flags))
    checked = build("report/suppressed.cpp", flags=(*flags, "-fsanitize=leak"))
    env = {**os.environ, "LSAN_OPTIONS": "suppressions=one:use_stacks=0:use_registers=0"}
    theirs, ours = {}, {}
    for pattern in PATTERNS:
        (workdir / "one").write_text(f"leak:{pattern}\n")
        log = subprocess.run([checked], cwd=workdir, env=env, capture_output=True, text=True).stderr
        theirs[pattern] = sum(map(int, re.findall(r"Direct leak of (\d+) byte", log)))
        ours[pattern] = tool.report(trace, "--by=leaks", "--suppressions=one")["value"]
    assert ours == theirs and len(set(ours.values())) > 7
