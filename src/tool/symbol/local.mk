noinst_LTLIBRARIES += libsymbol.la
libsymbol_la_SOURCES = \
	src/tool/symbol/debug_info.c src/tool/symbol/debug_info.h \
	src/tool/symbol/demangle.c src/tool/symbol/demangle.h \
	src/tool/symbol/elf_info.c src/tool/symbol/elf_info.h \
	src/tool/symbol/file_finder.c src/tool/symbol/file_finder.h \
	src/tool/symbol/imports.c src/tool/symbol/imports.h \
	src/tool/symbol/ranges.c src/tool/symbol/ranges.h \
	src/tool/symbol/symbolizer.c src/tool/symbol/symbolizer.h \
	src/tool/symbol/unwind_coverage.c src/tool/symbol/unwind_coverage.h
libsymbol_la_CFLAGS = $(AM_CFLAGS) $(LIBDW_CFLAGS)
libsymbol_la_LIBADD = $(LIBDW_LIBS)
