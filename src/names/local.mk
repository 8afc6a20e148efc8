noinst_LTLIBRARIES += libnames.la
libnames_la_CFLAGS = $(IN_PROCESS_CFLAGS)
libnames_la_SOURCES = \
	src/names/elf_file.c src/names/elf_file.h \
	src/names/labels.c src/names/labels.h \
	src/names/module_path.c src/names/module_path.h \
	src/names/module_symbols.c src/names/module_symbols.h \
	src/names/symbol_table.c src/names/symbol_table.h
