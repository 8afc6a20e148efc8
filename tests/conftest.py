# SPDX-License-Identifier: MIT
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.build import Builder
from support.daemon import Daemon, ordinary_user
from support.leftovers import avoid_leftovers
from support.product import Product


pytest_plugins = ["support.samples", "support.oracle"]


def pytest_configure(config):
    # A shell's background job, and nohup, hand these on as ignored.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    for name in list(os.environ):
        if name.startswith("LTTNG_") or name in ("DEBUGINFOD_URLS", "LD_PRELOAD"):
            del os.environ[name]
    for path in avoid_leftovers({os.getuid(), ordinary_user().get("user")}):
        pytest.exit(f"{path} has the wrong owner or mode, so nothing can be traced. Remove it.", 1)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    report = (yield).get_result()
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skip: {report.longrepr}"


@pytest.fixture(scope="session")
def scratch():
    """A directory that every user can read, with a path short enough for sockets."""
    path = Path(tempfile.mkdtemp(prefix="cs-", dir="/tmp"))
    path.chmod(0o755)
    yield path
    subprocess.run(["chmod", "-R", "u+rwX", path], check=False)
    shutil.rmtree(path)


@pytest.fixture
def workdir(scratch):
    """An empty directory for one test, which every user can write to."""
    path = Path(tempfile.mkdtemp(prefix="t", dir=scratch))
    path.chmod(0o777)
    yield path
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture(scope="session")
def sanitizer_logs(scratch):
    """Tests expect all sorts of statuses, so a sanitizer's findings go to files."""
    directory = scratch / "sanitizers"
    directory.mkdir()
    directory.chmod(0o777)
    if "CALLSTACK_SANITIZED_TOOL" in os.environ:
        os.environ["UBSAN_OPTIONS"] = f"log_path={directory}/log:exitcode=99"
        # On an error the tool exits without freeing, and some tests preload a library into it.
        os.environ["ASAN_OPTIONS"] = (
            os.environ["UBSAN_OPTIONS"] + ":detect_leaks=0:verify_asan_link_order=0"
        )
    return directory


@pytest.fixture(autouse=True)
def no_sanitizer_findings(sanitizer_logs):
    yield
    findings = ""
    for log in sanitizer_logs.iterdir():
        findings += log.read_text(errors="replace")
        log.unlink()
    assert not findings, findings


@pytest.fixture(scope="session")
def product(scratch, sanitizer_logs):
    return Product.install(Path(os.environ["CALLSTACK_BUILD_DIR"]), scratch / "root")


@pytest.fixture(scope="session")
def build(scratch):
    return Builder(scratch / "apps")


@pytest.fixture(scope="session")
def shared_daemon(scratch, product):
    with Daemon(scratch / "home", product) as started:
        yield started


@pytest.fixture
def daemon(shared_daemon):
    """A private session daemon. The test's sessions end with the test."""
    yield shared_daemon
    shared_daemon.destroy_sessions()
