# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libnames.la
libnames_la_SOURCES = \
	src/stack/names/elf_file.c src/stack/names/elf_file.h \
	src/stack/names/labels.c src/stack/names/labels.h \
	src/stack/names/module_symbols.c src/stack/names/module_symbols.h \
	src/stack/names/symbol_table.c src/stack/names/symbol_table.h
libnames_la_CFLAGS = $(IN_PROCESS_CFLAGS)
