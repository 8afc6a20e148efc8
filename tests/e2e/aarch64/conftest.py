# SPDX-License-Identifier: MIT
from support.recording import tool  # noqa: F401
from support.target import TARGET, EmulatedTarget

# On another machine, ".ci/jobs aarch64" runs these under qemu-user, where the tool cannot run.
collect_ignore_glob = [] if TARGET.machine == "aarch64" else ["test_*.py"]
if isinstance(TARGET, EmulatedTarget):
    collect_ignore_glob += ["test_record_*.py"]
