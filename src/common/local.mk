# SPDX-License-Identifier: MIT
# For code that runs in traced programs. A walk starts in our own frames, and a signal can stop them
# at any instruction, so they need full unwind tables whatever CFLAGS says. Merging the copies of
# small structures into vector moves stalls on the stores that have just filled them.
IN_PROCESS_CFLAGS = $(AM_CFLAGS) -fasynchronous-unwind-tables -fno-plt -ffunction-sections \
	-fno-tree-slp-vectorize

include src/common/base/local.mk
include src/common/system/local.mk
include src/common/format/local.mk
