# SPDX-License-Identifier: MIT
"""Traces programs with a second provider, which records libgcc's stack beside ours."""

import contextlib
import platform
import re
import subprocess

import pytest

from support.product import PROVIDER
from support.samples import Samples

# The forms that promise true frames, and all that promise to do no harm.
TRUE_FORMS = ("user", "id", "names", "modules")
SAFE_FORMS = (*TRUE_FORMS, "user_fp")

PLACES = "$app.oracle:places"
DIGEST = "$app.oracle:digest"

FORK_WRAPPER = "liblttng-ust-fork.so"
NO_PIE = ("-O2", "-fno-pie", "-no-pie")
WITHOUT_CFI = ("-fno-asynchronous-unwind-tables", "-fno-unwind-tables", "-fno-omit-frame-pointer")
# For runs that fill LTTng's default buffers many times: a blocked writer sleeps for 100 ms.
LARGE_BUFFERS = ("--blocking-timeout=inf", "--subbuf-size=4M", "--num-subbuf=8")
TINY_BUFFERS = ("--discard", "--subbuf-size=16k", "--num-subbuf=2", "--read-timer=20000")

x86_64_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64 assembly")
with_assembly = pytest.mark.skipif(
    platform.machine() not in ("x86_64", "aarch64"), reason="needs x86-64 or aarch64 assembly"
)


def between_hooks(forms):
    """Contexts for a program that is linked with safety/hook.c."""
    return ("$app.hook:before", *forms, "$app.hook:after")


def each_form_and_all(forms=SAFE_FORMS):
    """Contexts of one channel share a walk, so that one may hide another's fault."""
    choices = [(form,) for form in forms] + [forms]
    return pytest.mark.parametrize("forms", choices, ids=[*forms, "all"])


class Tracer:
    def __init__(self, daemon, build):
        self.daemon = daemon
        self.build = build

    @property
    def oracle(self):
        libs = ("-llttng-ust", "-lgcc_s", "-Wl,-z,now")
        return self.build.library("provider/oracle.c", libs=libs)

    @property
    def script(self):
        return self.build.traced("provider/script.c", flags=NO_PIE)

    def plugin(self, name="plugin_a", frame_bytes=200, flags=()):
        flags = ("-O2", f"-DNAME={name}", f"-DFRAME_BYTES={frame_bytes}", *flags)
        return self.build.library("provider/plugin.c", flags=flags, name=f"lib{name}.so")

    def program(self, main, *others, flags=NO_PIE, **options):
        """Builds from tests/apps/safety. Without PIE, Sample.functions needs no oracle."""
        sources = [f"safety/{source}" for source in (main, *others)]
        return self.build.traced(*sources, flags=flags, **options)

    def paths(self, watcher=None):
        """The command that takes every path through the provider, perhaps under a watch_*.c."""
        watching = ("hook.c", watcher) if watcher else ()
        libs = ("-lm", "-Wl,-z,now")
        program = self.program("paths.c", "refuse.c", *watching, libs=libs)
        return [program, self.plugin(), self.plugin("plugin_n", flags=WITHOUT_CFI)]

    @property
    def damaged(self):
        return self.program("damaged.c", "odd_frames.S", "refuse.c")

    def system_calls(self, forms, workdir, events="test:*"):
        """For each callback of the provider on each path: the path, the round and its calls."""
        self.daemon.start(*between_hooks(forms), events=events)
        strace = ["strace", "-ff", "-s", "64", "-o", workdir / "calls", f"-ELD_PRELOAD={PROVIDER}"]
        self.daemon.run([*strace, *self.paths("watch_calls.c")], preload=())
        text = "".join(log.read_text() for log in workdir.glob("calls.*"))
        callbacks = re.findall(r'"before (\w+) (\d).*?\n(.*?)write\(1, "after', text, re.S)
        assert len(callbacks) > 100
        return [
            (path, int(number), re.findall(r"^(\w+)\(", calls, re.M))
            for path, number, calls in callbacks
        ]

    def run(self, command, preload=(PROVIDER,), **options):
        """Runs a program with the oracle loaded. Neither provider may print anything."""
        result = self.daemon.run(command, preload=(*preload, self.oracle), **options)
        assert result.stderr == ""
        return result

    @contextlib.contextmanager
    def running(self, command, preload=(PROVIDER,), **options):
        """A program that has announced itself. Closing its input must make it end well."""
        preload = (*preload, self.oracle)
        with self.daemon.spawn(command, preload, stdin=subprocess.PIPE, **options) as process:
            try:
                assert process.stdout.readline() == "ready\n", process.stderr.read()
                yield process
                process.output, errors = process.communicate(timeout=120)
                assert (process.returncode, errors) == (0, "")
            finally:
                process.kill()

    def read(self, path):
        sources = ("provider/tally.c", "provider/stack_ids.c")
        return Samples.read(self.build.native(*sources, libs=("-lbabeltrace2",)), path)

    def finish(self, session):
        return self.read(session.finish())

    def trace(self, command, forms=SAFE_FORMS, oracle=PLACES, channel=None, **options):
        """One run in a session of its own. Use no oracle on stacks that would crash libgcc."""
        session = self.daemon.start(*forms, *filter(None, [oracle]), **(channel or {}))
        output = self.run(command, **options).stdout
        samples = self.finish(session)
        samples.output = output
        return samples


def resume(process):
    """Lets provider/script.c go from one wait to the next."""
    process.stdin.write("\n")
    process.stdin.flush()
    assert process.stdout.readline() == "ready\n", process.stderr.read()


@pytest.fixture
def tracer(daemon, build):
    return Tracer(daemon, build)
