noinst_LTLIBRARIES += liboutput.la
liboutput_la_SOURCES = \
	src/tool/output/destination.c src/tool/output/destination.h \
	src/tool/output/escape.c src/tool/output/escape.h \
	src/tool/output/folded.c \
	src/tool/output/groups.c src/tool/output/groups.h \
	src/tool/output/json.c src/tool/output/json.h \
	src/tool/output/perfetto.c \
	src/tool/output/pprof.c \
	src/tool/output/report.c src/tool/output/report.h \
	src/tool/output/report_json.c \
	src/tool/output/report_text.c \
	src/tool/output/stretch_rows.c src/tool/output/stretch_rows.h \
	src/tool/output/text.c src/tool/output/text.h \
	src/tool/output/text_bad_frees.c src/tool/output/text_bad_frees.h \
	src/tool/output/text_resources.c src/tool/output/text_resources.h \
	src/tool/output/text_stacks.c src/tool/output/text_stacks.h \
	src/tool/output/text_stretches.c src/tool/output/text_stretches.h \
	src/tool/output/text_tables.c src/tool/output/text_tables.h \
	src/tool/output/view.c src/tool/output/view.h
liboutput_la_CFLAGS = $(AM_CFLAGS) $(ZLIB_CFLAGS)
liboutput_la_LIBADD = libpage.la $(ZLIB_LIBS)

include src/tool/output/page/local.mk
