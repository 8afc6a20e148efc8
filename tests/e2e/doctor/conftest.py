# SPDX-License-Identifier: MIT
from support.recording import tool, work  # noqa: F401
