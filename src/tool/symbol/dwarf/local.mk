# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libdwarf_names.la
libdwarf_names_la_SOURCES = \
	src/tool/symbol/dwarf/debug_info.c src/tool/symbol/dwarf/debug_info.h \
	src/tool/symbol/dwarf/debug_units.c src/tool/symbol/dwarf/debug_units.h \
	src/tool/symbol/dwarf/dwarf_sections.c src/tool/symbol/dwarf/dwarf_sections.h \
	src/tool/symbol/dwarf/early_sections.c src/tool/symbol/dwarf/early_sections.h \
	src/tool/symbol/dwarf/function_name.c src/tool/symbol/dwarf/function_name.h \
	src/tool/symbol/dwarf/line_table.c src/tool/symbol/dwarf/line_table.h \
	src/tool/symbol/dwarf/split_dwarf.c src/tool/symbol/dwarf/split_dwarf.h
libdwarf_names_la_CFLAGS = $(libsymbol_la_CFLAGS)
