# SPDX-License-Identifier: MIT
"""Builds the programs in doc/examples against the installed library, as their comments say to."""

import os
import re
import shutil
import subprocess

from support.product import SOURCE

EXAMPLES = SOURCE / "doc" / "examples"


def pkg_config_env(product):
    """The product was installed under a DESTDIR, so its .pc file has to be told where it is."""
    directory = product.lib / "relocated"
    if not directory.exists():
        text = (product.lib / "pkgconfig" / "lttng-ust-callstack.pc").read_text()
        prefix, libdir = (
            re.search(f"^{name}=(.*)", text, re.M)[1] for name in ("prefix", "libdir")
        )
        text = text.replace(f"prefix={prefix}", f"prefix={product.prefix}")
        directory.mkdir()
        (directory / "lttng-ust-callstack.pc").write_text(
            text.replace(f"libdir={libdir}", f"libdir={product.lib}")
        )
    return {"PKG_CONFIG_PATH": f"{directory}:{os.environ.get('PKG_CONFIG_PATH', '')}"}


def build_example(product, name, directory):
    for path in EXAMPLES.glob(f"{name}.[ch]"):
        shutil.copy(path, directory)
    comment = (EXAMPLES / f"{name}.c").read_text().split("*/")[0].replace("\\\n *", "")
    command = re.search(r"^ \* +(cc .*)", comment, re.M)[1]
    subprocess.run(
        f"{command} -Wall -Wextra -Werror",
        shell=True,
        check=True,
        cwd=directory,
        env={**os.environ, **pkg_config_env(product)},
        umask=0o022,
    )
    return directory / name
