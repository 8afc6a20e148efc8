# SPDX-License-Identifier: MIT
from support.recording import bare_work, tool, work  # noqa: F401
