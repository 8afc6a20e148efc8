# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libexport.la
libexport_la_SOURCES = \
	src/tool/show/export/ctf_export.c \
	src/tool/show/export/ctf_sink.c src/tool/show/export/ctf_sink.h \
	src/tool/show/export/declarations.c src/tool/show/export/declarations.h \
	src/tool/show/export/export_files.c src/tool/show/export/export_files.h \
	src/tool/show/export/export_filter.c src/tool/show/export/export_filter.h \
	src/tool/show/export/export_stream.c src/tool/show/export/export_stream.h \
	src/tool/show/export/flame_chart.c src/tool/show/export/flame_chart.h \
	src/tool/show/export/stack_context.c src/tool/show/export/stack_context.h
libexport_la_CFLAGS = $(AM_CFLAGS) $(BABELTRACE_CFLAGS)
libexport_la_LIBADD = libmessages.la
