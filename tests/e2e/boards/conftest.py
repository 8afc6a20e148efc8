# SPDX-License-Identifier: MIT
from support.target import TARGET, EmulatedTarget

# The jobs aarch64 and armhf of .ci/jobs run these under qemu-user.
collect_ignore_glob = [] if isinstance(TARGET, EmulatedTarget) else ["test_*.py"]
