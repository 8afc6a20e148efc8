# SPDX-License-Identifier: MIT
"""The product as users get it: installed, with its sources and its build gone."""

import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from support.daemon import Daemon
from support.product import LIBC_WRAPPER, PROVIDER, SOURCE, Product

BUILD_DIR = Path(os.environ["CALLSTACK_BUILD_DIR"])
OUTSIDE_MAKE = {key: value for key, value in os.environ.items() if "MAKE" not in key}
PACKAGES = {"liblttng-ust-callstack0", "liblttng-ust-callstack-dev", "lttng-callstack"}
NOT_SHIPPED = (".ci/", ".gitignore")

pytestmark = pytest.mark.timeout(1800)
needs_git = pytest.mark.skipif(not (SOURCE / ".git").exists(), reason="needs a git checkout")


def run(*command, env=None, **options):
    result = subprocess.run(
        command,
        env={**OUTSIDE_MAKE, **(env or {})},
        capture_output=True,
        text=True,
        umask=0o022,
        **options,
    )
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


def files_under(directory):
    return {str(path.relative_to(directory)) for path in directory.rglob("*") if not path.is_dir()}


@pytest.fixture(scope="module")
def tarball():
    run("make", "-C", BUILD_DIR, "dist")
    return max(BUILD_DIR.glob("lttng-ust-callstack-*.tar.gz"), key=os.path.getmtime)


@pytest.fixture(scope="module")
def packages():
    run("make", "-C", BUILD_DIR, "deb", env={"DEB_BUILD_OPTIONS": "noopt noautodbgsym"})
    return sorted((BUILD_DIR / "deb").glob("*.deb"))


def build_in_place(sources, prefix, *options):
    run("./configure", f"--prefix={prefix}", "CFLAGS=-O0", *options, cwd=sources)
    run("make", cwd=sources)
    run("make", "install", cwd=sources)


def assert_provider_works(product, workdir):
    """By its bare name in LD_PRELOAD, and through its header and pkg-config file."""
    with Daemon(workdir / "home", product) as daemon:
        session = daemon.start("names", events="lttng_ust_libc:malloc")
        daemon.run([build_example(workdir)], preload=(LIBC_WRAPPER, PROVIDER))
        assert any("handle_request" in str(event.value("names")) for event in session.events())

    source = workdir / "api.c"
    source.write_text(
        "#include <lttng/ust-callstack.h>\n"
        "int main(void) { lttng_ust_callstack_code_changed(0, 0); }\n"
    )
    search = {"PKG_CONFIG_PATH": str(product.lib / "pkgconfig")}
    places = (f"prefix={product.prefix}", f"libdir={product.lib}")
    query = ["--cflags", "--libs", *(f"--define-variable={place}" for place in places)]
    flags = run("pkg-config", *query, "lttng-ust-callstack", env=search).split()
    run("gcc", "-Werror=implicit", source, *flags, "-o", workdir / "api")
    run(workdir / "api", env={"LD_LIBRARY_PATH": str(product.lib)})


def build_example(workdir):
    run("gcc", "-g", "-O0", SOURCE / "doc/examples/leaky.c", "-o", workdir / "leaky")
    return workdir / "leaky"


def assert_everything_works(product, workdir):
    assert_provider_works(product, workdir)
    home = {"HOME": str(workdir), "XDG_STATE_HOME": str(workdir)}
    run(product.tool, "record", "-o", workdir / "trace", "--", build_example(workdir), env=home)
    report = run(product.tool, "report", workdir / "trace", "--by", "leaks", env=home)
    assert "in 250 blocks" in report and "make_reply" in report
    assert (product.prefix / "share/bash-completion/completions/lttng-callstack").exists()
    installed = {page.name.removesuffix(".gz") for page in product.prefix.glob("share/man/*/*")}
    assert installed == {page.stem for page in SOURCE.glob("doc/man/*.scd")}


@needs_git
def test_the_tarball_has_every_file_and_no_litter(tarball):
    with tarfile.open(tarball) as archive:
        shipped = {member.name.split("/", 1)[1] for member in archive if member.isfile()}
    tracked = set(run("git", "-C", SOURCE, "ls-files").splitlines())
    assert not {name for name in tracked - shipped if not name.startswith(NOT_SHIPPED)}
    assert not {name for name in shipped if name.endswith((".pyc", ".o", ".lo", ".Po", ".test"))}


def test_from_the_tarball(tarball, workdir):
    sources, prefix = workdir / "sources", workdir / "prefix"
    sources.mkdir()
    run("tar", "-xf", tarball, "--strip-components=1", "-C", sources)
    build_in_place(sources, prefix)
    installed = files_under(prefix)
    run("make", "uninstall", cwd=sources)
    assert not files_under(prefix) and not list(prefix.rglob("*callstack*"))
    run("make", "install", cwd=sources)
    assert files_under(prefix) == installed
    shutil.rmtree(sources)
    assert_everything_works(Product(prefix, prefix / "lib", None), workdir)


@needs_git
def test_from_a_clone(workdir):
    sources, prefix = workdir / "sources", workdir / "prefix"
    run("git", "clone", "--depth=1", f"file://{SOURCE}", sources)
    run("./bootstrap", cwd=sources)
    build_in_place(sources, prefix)
    assert run("git", "status", "--porcelain", cwd=sources) == "", ".gitignore lacks these"
    shutil.rmtree(sources)
    assert_everything_works(Product(prefix, prefix / "lib", None), workdir)


def test_lintian_has_no_error_for_the_packages(packages):
    assert {package.name.split("_")[0] for package in packages} == PACKAGES
    run("lintian", "--allow-root", "--fail-on=error", *packages)


def test_from_the_packages(packages, workdir):
    """They are unpacked aside, so as not to change this machine."""
    run("apt-get", "install", "--simulate", *packages)
    for package in packages:
        run("dpkg-deb", "--extract", package, workdir / "root")
    prefix = workdir / "root/usr"
    lib = prefix / "lib" / run("gcc", "-print-multiarch").strip()
    assert_everything_works(Product(prefix, lib, None), workdir)
