noinst_LTLIBRARIES += libcfi.la
libcfi_la_SOURCES = \
	src/inproc/cfi/cfi.h \
	src/inproc/cfi/cfi_expression.c \
	src/inproc/cfi/cfi_row.c \
	src/inproc/cfi/cfi_table.c
libcfi_la_CFLAGS = $(IN_PROCESS_CFLAGS)
