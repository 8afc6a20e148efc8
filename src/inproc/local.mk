# The compiler must not reason about malloc and its kin where they are defined.
INTERPOSER_CFLAGS = -fno-builtin

include src/inproc/support/local.mk
include src/inproc/arch/local.mk
include src/inproc/cfi/local.mk
include src/inproc/modules/local.mk
include src/inproc/unwind/local.mk
include src/inproc/cache/local.mk
include src/inproc/names/local.mk
include src/inproc/capture/local.mk
include src/inproc/provider/local.mk
include src/inproc/interpose/local.mk
include src/inproc/lifetime/local.mk
include src/inproc/supplement/local.mk

UNWINDER_LIBS = $(CACHE_LIBS) libwalk.la libmodules.la libcfi.la libarch.la libformat.la
