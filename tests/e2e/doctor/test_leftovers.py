# SPDX-License-Identifier: MIT
"""A file that earlier tracing left in shared memory, under one user's name and another's rights."""

import os
import subprocess
import sys

import pytest

from support.daemon import Daemon
from support.leftovers import SHARED_MEMORY
from support.product import PROVIDER, SOURCE

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="it takes two users")


@pytest.fixture
def user():
    """One that nobody else on this machine traces as."""
    uid = 40000 + os.getpid() % 20000
    yield {"user": uid, "group": uid, "extra_groups": []}
    for path in SHARED_MEMORY.glob(f"lttng-ust-wait-*-{uid}"):
        path.unlink()


@pytest.fixture
def wait_file(tool, product, user):
    """As lttng-ust makes it."""
    env = {**tool.env, "LD_PRELOAD": str(product.lib / PROVIDER)}
    subprocess.run(["true"], env=env, check=True, **user)
    (path,) = SHARED_MEMORY.glob(f"lttng-ust-wait-*-{user['user']}")
    return path


def test_doctor_names_a_leftover_that_empties_a_users_traces(
    tool, product, user, wait_file, monkeypatch
):
    monkeypatch.setattr("support.daemon.ordinary_user", lambda: user)

    def diagnose(*arguments, **options):
        return " ".join(tool.run("doctor", *arguments, status=None, **options).stdout.split())

    with Daemon(tool.directory / "home", product) as daemon:
        for owner, mode in (user["user"], 0o640), (0, 0o644), (user["user"], 0):
            os.chown(wait_file, owner, 0)
            wait_file.chmod(mode)
            is_spoilt = mode != 0o640
            session = daemon.start(events="lttng_ust_statedump:*")
            daemon.run(["true"], as_ordinary_user=True)
            said = diagnose("-s", session.name, env={"LTTNG_HOME": str(daemon.home)}, **user)
            assert any(session.finish().rglob("metadata")) != is_spoilt
            assert (f"problem: earlier tracing left {wait_file} " in said) == is_spoilt
            assert (f"sudo rm {wait_file}" in diagnose(**user)) == is_spoilt
    assert str(wait_file) not in diagnose()


def test_the_tests_get_clear_of_a_leftover(user, wait_file):
    os.chown(wait_file, 0, 0)
    script = f"""
from support.leftovers import *
assert harmful_files([{user["user"]}]) and not avoid_leftovers([{user["user"]}])
assert not Path("{wait_file}").exists()"""
    subprocess.run([sys.executable, "-B", "-c", script], cwd=SOURCE / "tests", check=True)
