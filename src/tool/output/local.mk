noinst_LTLIBRARIES += liboutput.la
liboutput_la_SOURCES = \
	src/tool/output/destination.c src/tool/output/destination.h \
	src/tool/output/escape.c src/tool/output/escape.h \
	src/tool/output/folded.c \
	src/tool/output/groups.c src/tool/output/groups.h \
	src/tool/output/json.c src/tool/output/json.h \
	src/tool/output/page/column.c src/tool/output/page/column.h \
	src/tool/output/page/html.c \
	src/tool/output/page/page_data.h \
	src/tool/output/page/rows.c \
	src/tool/output/page/slices.c src/tool/output/page/slices.h \
	src/tool/output/page/texts.c \
	src/tool/output/page/timeline.c src/tool/output/page/timeline.h \
	src/tool/output/page/tree.c \
	src/tool/output/perfetto.c \
	src/tool/output/pprof.c \
	src/tool/output/report.c src/tool/output/report.h \
	src/tool/output/report_json.c \
	src/tool/output/report_text.c \
	src/tool/output/text.c src/tool/output/text.h \
	src/tool/output/text_stacks.c src/tool/output/text_stacks.h \
	src/tool/output/text_tables.c src/tool/output/text_tables.h \
	src/tool/output/view.c src/tool/output/view.h
liboutput_la_CFLAGS = $(AM_CFLAGS) $(ZLIB_CFLAGS)
liboutput_la_CPPFLAGS = $(AM_CPPFLAGS) -DPAGE_FOLDER='"$(srcdir)/src/tool/output/page"'
liboutput_la_LIBADD = $(ZLIB_LIBS)

# html.c embeds these.
PAGE_FILES = \
	src/tool/output/page/page.css \
	src/tool/output/page/page.html \
	src/tool/output/page/script/calls.js \
	src/tool/output/page/script/common.js \
	src/tool/output/page/script/controls.js \
	src/tool/output/page/script/data.js \
	src/tool/output/page/script/flame.js \
	src/tool/output/page/script/groups.js \
	src/tool/output/page/script/main.js \
	src/tool/output/page/script/narrowing.js \
	src/tool/output/page/script/sites.js \
	src/tool/output/page/script/stacks.js \
	src/tool/output/page/script/state.js \
	src/tool/output/page/script/table.js \
	src/tool/output/page/script/timeline.js
# Through a variable, since automake leaves out its own rule for a target that it sees here.
PAGE_OBJECT = src/tool/output/page/liboutput_la-html.lo
$(PAGE_OBJECT): $(PAGE_FILES)
liboutput_la_SOURCES += $(PAGE_FILES)
