noinst_LTLIBRARIES += libsymbol.la
libsymbol_la_SOURCES = \
	src/symbol/demangle.c src/symbol/demangle.h \
	src/symbol/elf_info.c src/symbol/elf_info.h
libsymbol_la_CFLAGS = $(AM_CFLAGS) $(LIBDW_CFLAGS)
libsymbol_la_LIBADD = $(LIBDW_LIBS)
