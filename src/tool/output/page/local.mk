noinst_LTLIBRARIES += libpage.la
libpage_la_SOURCES = \
	src/tool/output/page/column.c src/tool/output/page/column.h \
	src/tool/output/page/html.c \
	src/tool/output/page/page_data.h \
	src/tool/output/page/rows.c \
	src/tool/output/page/slices.c src/tool/output/page/slices.h \
	src/tool/output/page/texts.c \
	src/tool/output/page/timeline.c src/tool/output/page/timeline.h \
	src/tool/output/page/tree.c
libpage_la_CFLAGS = $(AM_CFLAGS) $(ZLIB_CFLAGS)
libpage_la_CPPFLAGS = $(AM_CPPFLAGS) -DPAGE_FOLDER='"$(srcdir)/src/tool/output/page"'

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
PAGE_OBJECT = src/tool/output/page/libpage_la-html.lo
$(PAGE_OBJECT): $(PAGE_FILES)
libpage_la_SOURCES += $(PAGE_FILES)
