# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += liboutput.la
liboutput_la_SOURCES = \
	src/tool/show/formats/destination.c src/tool/show/formats/destination.h \
	src/tool/show/formats/escape.c src/tool/show/formats/escape.h \
	src/tool/show/formats/folded.c \
	src/tool/show/formats/groups.c src/tool/show/formats/groups.h \
	src/tool/show/formats/json.c src/tool/show/formats/json.h \
	src/tool/show/formats/perfetto.c \
	src/tool/show/formats/perfetto_events.c src/tool/show/formats/perfetto_events.h \
	src/tool/show/formats/perfetto_stretches.c \
	src/tool/show/formats/pprof.c \
	src/tool/show/formats/report.c src/tool/show/formats/report.h \
	src/tool/show/formats/report_json.c \
	src/tool/show/formats/report_text.c \
	src/tool/show/formats/stack_slices.c src/tool/show/formats/stack_slices.h \
	src/tool/show/formats/stack_texts.c src/tool/show/formats/stack_texts.h \
	src/tool/show/formats/stretch_rows.c src/tool/show/formats/stretch_rows.h \
	src/tool/show/formats/text.c src/tool/show/formats/text.h \
	src/tool/show/formats/text_bad_frees.c src/tool/show/formats/text_bad_frees.h \
	src/tool/show/formats/text_resources.c src/tool/show/formats/text_resources.h \
	src/tool/show/formats/text_stacks.c src/tool/show/formats/text_stacks.h \
	src/tool/show/formats/text_stretches.c src/tool/show/formats/text_stretches.h \
	src/tool/show/formats/text_tables.c src/tool/show/formats/text_tables.h \
	src/tool/show/formats/view.c src/tool/show/formats/view.h
liboutput_la_CFLAGS = $(AM_CFLAGS) $(ZLIB_CFLAGS)
liboutput_la_LIBADD = libpage.la libexport.la $(ZLIB_LIBS)
