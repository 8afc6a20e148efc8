# SPDX-License-Identifier: MIT
from support.recording import tool  # noqa: F401
