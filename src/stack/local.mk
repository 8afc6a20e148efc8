# SPDX-License-Identifier: MIT
include src/stack/arch/local.mk
include src/stack/cfi/local.mk
include src/stack/arm/local.mk
include src/stack/modules/local.mk
include src/stack/unwind/local.mk
include src/stack/cache/local.mk
include src/stack/names/local.mk
include src/stack/capture/local.mk

UNWINDER_LIBS = $(CACHE_LIBS) libwalk.la libmodules.la libcfi.la libarch.la libformat.la
