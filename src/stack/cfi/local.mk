# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libcfi.la
libcfi_la_SOURCES = \
	src/stack/cfi/cfi.h \
	src/stack/cfi/cfi_expression.c \
	src/stack/cfi/cfi_row.c \
	src/stack/cfi/cfi_table.c
libcfi_la_CFLAGS = $(IN_PROCESS_CFLAGS)
