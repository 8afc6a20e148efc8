# SPDX-License-Identifier: MIT
# Until a sanitizer has started, its wrappers of libc's functions crash, so none may creep in.
PRELOAD_CFLAGS = $(IN_PROCESS_CFLAGS) $(LTTNG_UST_CFLAGS) -ffreestanding

include src/recorder/rebind/local.mk
include src/recorder/link/local.mk
include src/recorder/output/local.mk
include src/recorder/ust/local.mk
include src/recorder/scan/local.mk
include src/recorder/hooks/local.mk
include src/recorder/preload/local.mk
include src/recorder/pool/local.mk
include src/recorder/tracepoints/local.mk
