noinst_LTLIBRARIES += liboutput.la
liboutput_la_SOURCES = \
	src/output/destination.c src/output/destination.h \
	src/output/escape.c src/output/escape.h \
	src/output/folded.c \
	src/output/html.c \
	src/output/html_data.c src/output/html_data.h \
	src/output/json.c src/output/json.h \
	src/output/perfetto.c \
	src/output/pprof.c \
	src/output/report.c src/output/report.h \
	src/output/report_json.c \
	src/output/report_text.c \
	src/output/text.c src/output/text.h \
	src/output/view.c src/output/view.h
liboutput_la_CFLAGS = $(AM_CFLAGS) $(ZLIB_CFLAGS)
liboutput_la_CPPFLAGS = $(AM_CPPFLAGS) -DPAGE_FOLDER='"$(srcdir)/src/output/page"'
liboutput_la_LIBADD = $(ZLIB_LIBS)

# html.c embeds these.
PAGE_FILES = \
	src/output/page/page.html src/output/page/page.css src/output/page/common.js \
	src/output/page/flame.js src/output/page/timeline.js src/output/page/sites.js \
	src/output/page/main.js
src/output/liboutput_la-html.lo: $(PAGE_FILES)
liboutput_la_SOURCES += $(PAGE_FILES)
