# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libstored_names.la
libstored_names_la_SOURCES = \
	src/tool/symbol/stored/stored_format.h \
	src/tool/symbol/stored/stored_namer.c \
	src/tool/symbol/stored/stored_names.h \
	src/tool/symbol/stored/stored_writing.c
libstored_names_la_CFLAGS = $(libsymbol_la_CFLAGS)
