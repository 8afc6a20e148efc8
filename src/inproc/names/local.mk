noinst_LTLIBRARIES += libnames.la
libnames_la_SOURCES = \
	src/inproc/names/elf_file.c src/inproc/names/elf_file.h \
	src/inproc/names/labels.c src/inproc/names/labels.h \
	src/inproc/names/module_symbols.c src/inproc/names/module_symbols.h \
	src/inproc/names/symbol_table.c src/inproc/names/symbol_table.h
libnames_la_CFLAGS = $(IN_PROCESS_CFLAGS)
