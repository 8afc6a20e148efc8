# SPDX-License-Identifier: MIT
"""--by lost beside valgrind's definitely and indirectly lost."""

import shlex

import pytest

from real.comparison import sum_of
from support.examples import EXAMPLES

# With whether it loses anything, so that agreeing on nothing is not all that is shown.
PROGRAMS = {
    "sort -n ../numbers": True,
    "perl -e 'my %h = map { $_ => 1 } 1..1000'": True,
    "tar cf /dev/null ../numbers": True,
    "as -o /dev/null /dev/null": True,
    "/usr/bin/ld -r -o /dev/null ../leaky.o": True,
    "dpkg-query -l make": True,
    "ls -lR /usr/share/doc/make": False,
    "grep -E 1+2 ../numbers": False,
    "sed s/1/2/g ../numbers": False,
    "awk '{ seen[$1] = $1 }' ../numbers": False,
    "/usr/bin/python3 -S -c 'import json, decimal'": False,
    "nm -l ../leaky.o": True,
    "xz -T2 -k ../numbers": False,
    "bash -c 'f() { echo $1; }; f 1'": False,
    "ffmpeg -version": False,
    "redis-server --version": False,
}


@pytest.mark.parametrize("text", PROGRAMS)
def test_the_same_bytes_as_valgrind(compare, workdir, text):
    (workdir / "numbers").write_text("".join(f"{i}\n" for i in range(3000)))
    compare.run(["gcc", "-g", "-O2", "-c", EXAMPLES / "leaky.c", "-o", workdir / "leaky.o"])
    command = shlex.split(text)
    options = {"env": {"PERL_HASH_SEED": "0", "LANG": "C.UTF-8"}}
    checked = compare.run(["valgrind", "--leak-check=summary", *command], **options)
    theirs = sum_of(r"(?:definitely|indirectly) lost: ([\d,]+) bytes", checked.stderr)
    (workdir / "numbers.xz").unlink(missing_ok=True)
    record = [compare.tool.path, "record", "--max-size=1G", "--reachability"]
    compare.run([*record, "-o", compare.tool.trace, "--", *command], **options)
    report = compare.report("--by=lost")
    assert report["sure"] and report["totals"]["leaks"] > 0
    assert report["value"] == theirs and bool(theirs) == PROGRAMS[text]
