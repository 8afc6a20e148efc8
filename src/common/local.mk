# SPDX-License-Identifier: MIT
# Flags for code that runs in traced programs. A stack walk starts in our own functions, and a
# signal can interrupt them at any instruction, so they need full unwind tables whatever CFLAGS is.
# SLP vectorization copies small structures with wide loads, which stall on the narrow stores that
# have just filled those structures.
IN_PROCESS_CFLAGS = $(AM_CFLAGS) -fasynchronous-unwind-tables -fno-plt -ffunction-sections \
	-fno-tree-slp-vectorize

include src/common/base/local.mk
include src/common/system/local.mk
include src/common/format/local.mk
