# Until a sanitizer has started, its wrappers of libc's functions crash, so none may creep in.
PRELOAD_CFLAGS = $(IN_PROCESS_CFLAGS) $(LTTNG_UST_CFLAGS) -ffreestanding

include src/inproc/support/local.mk
include src/inproc/arch/local.mk
include src/inproc/cfi/local.mk
include src/inproc/arm/local.mk
include src/inproc/modules/local.mk
include src/inproc/unwind/local.mk
include src/inproc/cache/local.mk
include src/inproc/names/local.mk
include src/inproc/capture/local.mk
include src/inproc/provider/local.mk
include src/inproc/rebind/local.mk
include src/inproc/link/local.mk
include src/inproc/output/local.mk
include src/inproc/ust/local.mk
include src/inproc/scan/local.mk
include src/inproc/process/local.mk
include src/inproc/heap/local.mk
include src/inproc/preload/local.mk
include src/inproc/pool/local.mk
include src/inproc/tracepoints/local.mk

UNWINDER_LIBS = $(CACHE_LIBS) libwalk.la libmodules.la libcfi.la libarch.la libformat.la
