# SPDX-License-Identifier: MIT
"""The installed completion, driven by the Tab key in a real bash."""

import os
import pty
import subprocess

import pytest

FRAMEWORK = "/usr/share/bash-completion/bash_completion"


@pytest.fixture(params=["", f". {FRAMEWORK}"], ids=["alone", "with bash-completion"])
def complete(request, product, workdir):
    """Returns what a line has become after Tab."""
    (workdir / "my trace").mkdir()
    (workdir / "my.supp").touch()
    (workdir / "myapp").touch(0o755)
    script = product.prefix / "share/bash-completion/completions/lttng-callstack"
    (workdir / "rc").write_text(
        f"{request.param}\n. {script}\n"
        """bind -x '"\\C-t": printf %s "$READLINE_LINE" >line; exit'\n"""
    )
    env = {"PATH": f"{product.tool.parent}:/usr/bin:/bin", "HOME": str(workdir), "TERM": "dumb"}

    def press_tab(line):
        keyboard, terminal = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        command = ["bash", "--rcfile", "rc", "-i"]
        with subprocess.Popen(command, cwd=workdir, env=env, start_new_session=True, **streams):
            os.write(keyboard, f"lttng-callstack {line}\t\x14".encode())
        os.close(keyboard)
        os.close(terminal)
        return (workdir / "line").read_text().removeprefix("lttng-callstack ")

    return press_tab


@pytest.mark.parametrize(
    "typed, added",
    [
        ("rec", "ord "),
        ("help doc", "tor "),
        ("record --snap", "shot "),
        ("record --stacks mo", "dules "),
        ("record --unwinder=li", "bunwind "),
        ("record --depth my", ""),
        ("record -o my", "\\ trace/"),
        ("record -e app:x --lock", "s "),
        ("record --heap -- ./mya", "pp "),
        ("record -o trace lttng-calls", "tack "),
        ("record ./myapp --snap", ""),
        ("report -b lea", "ks "),
        ("report --format perf", "etto "),
        ("report --suppressions my.", "supp "),
        ("view --all my", "\\ trace/"),
        ("doctor mya", "pp "),
        ("nonsense --he", ""),
    ],
)
def test_tab_completes(complete, typed, added):
    assert complete(typed) == typed + added
