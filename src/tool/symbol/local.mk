# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libsymbol.la
libsymbol_la_SOURCES = \
	src/tool/symbol/demangle.c src/tool/symbol/demangle.h \
	src/tool/symbol/elf_info.c src/tool/symbol/elf_info.h \
	src/tool/symbol/file_finder.c src/tool/symbol/file_finder.h \
	src/tool/symbol/imports.c src/tool/symbol/imports.h \
	src/tool/symbol/module_cache.c src/tool/symbol/module_cache.h \
	src/tool/symbol/ranges.c src/tool/symbol/ranges.h \
	src/tool/symbol/running_process.c src/tool/symbol/running_process.h \
	src/tool/symbol/symbol_index.c src/tool/symbol/symbol_index.h \
	src/tool/symbol/symbol_server.c src/tool/symbol/symbol_server.h \
	src/tool/symbol/symbolizer.c src/tool/symbol/symbolizer.h \
	src/tool/symbol/unwind_coverage.c src/tool/symbol/unwind_coverage.h
libsymbol_la_CFLAGS = $(AM_CFLAGS) $(LIBDW_CFLAGS) $(LZMA_CFLAGS) \
	$(ZSTD_CFLAGS) $(JSON_C_CFLAGS)
libsymbol_la_LIBADD = libdwarf_names.la libstored_names.la \
	$(LIBDW_LIBS) $(LIBDEFLATE_LIBS) $(LZMA_LIBS) $(ZSTD_LIBS) $(JSON_C_LIBS) -ldl -lpthread

include src/tool/symbol/dwarf/local.mk
include src/tool/symbol/stored/local.mk
