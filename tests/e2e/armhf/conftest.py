# SPDX-License-Identifier: MIT
from support.recording import tool  # noqa: F401
from support.target import TARGET, EmulatedTarget

# ".ci/jobs armhf" runs these under qemu-user, and "make check-platforms" in an emulated machine.
collect_ignore_glob = [] if TARGET.is_arm32 else ["test_*.py"]
# The first needs the tool, and the second a fast machine.
collect_ignore = ["test_tool.py" if isinstance(TARGET, EmulatedTarget) else "test_frames.py"]
