noinst_LTLIBRARIES += libsymbol.la
libsymbol_la_SOURCES = \
	src/symbol/debug_info.c src/symbol/debug_info.h \
	src/symbol/demangle.c src/symbol/demangle.h \
	src/symbol/elf_info.c src/symbol/elf_info.h \
	src/symbol/file_finder.c src/symbol/file_finder.h \
	src/symbol/imports.c src/symbol/imports.h \
	src/symbol/ranges.c src/symbol/ranges.h \
	src/symbol/symbolizer.c src/symbol/symbolizer.h \
	src/symbol/unwind_coverage.c src/symbol/unwind_coverage.h
libsymbol_la_CFLAGS = $(AM_CFLAGS) $(LIBDW_CFLAGS)
libsymbol_la_LIBADD = $(LIBDW_LIBS)
