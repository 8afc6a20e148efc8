# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libpage.la
libpage_la_SOURCES = \
	src/tool/show/page/column.c src/tool/show/page/column.h \
	src/tool/show/page/html.c \
	src/tool/show/page/measures.c \
	src/tool/show/page/page.h \
	src/tool/show/page/page_data.h \
	src/tool/show/page/phases.c src/tool/show/page/phases.h \
	src/tool/show/page/ranking_output.c \
	src/tool/show/page/rankings.c src/tool/show/page/rankings.h \
	src/tool/show/page/rows.c \
	src/tool/show/page/series.c \
	src/tool/show/page/slice_calls.c \
	src/tool/show/page/slice_holdings.c \
	src/tool/show/page/slice_keys.h \
	src/tool/show/page/slice_output.c \
	src/tool/show/page/slice_waits.c \
	src/tool/show/page/slices.c src/tool/show/page/slices.h \
	src/tool/show/page/slots.c src/tool/show/page/slots.h \
	src/tool/show/page/texts.c \
	src/tool/show/page/timeline.c src/tool/show/page/timeline.h \
	src/tool/show/page/tree.c
libpage_la_CFLAGS = $(AM_CFLAGS) $(ZLIB_CFLAGS)
libpage_la_CPPFLAGS = $(AM_CPPFLAGS) -DPAGE_DIRECTORY='"$(srcdir)/src/tool/show/page"'

# html.c embeds these.
PAGE_FILES = \
	src/tool/show/page/page.css \
	src/tool/show/page/page.html \
	src/tool/show/page/script/calls.js \
	src/tool/show/page/script/common.js \
	src/tool/show/page/script/controls.js \
	src/tool/show/page/script/curves.js \
	src/tool/show/page/script/data.js \
	src/tool/show/page/script/flame.js \
	src/tool/show/page/script/groups.js \
	src/tool/show/page/script/holdings.js \
	src/tool/show/page/script/main.js \
	src/tool/show/page/script/marks.js \
	src/tool/show/page/script/measures.js \
	src/tool/show/page/script/narrowing.js \
	src/tool/show/page/script/sites.js \
	src/tool/show/page/script/stacks.js \
	src/tool/show/page/script/state.js \
	src/tool/show/page/script/stretches.js \
	src/tool/show/page/script/table.js \
	src/tool/show/page/script/timeline.js
# The object is named through a variable. If automake saw it as a target, it would leave out its
# own rule for building it.
PAGE_OBJECT = src/tool/show/page/libpage_la-html.lo
$(PAGE_OBJECT): $(PAGE_FILES)
libpage_la_SOURCES += $(PAGE_FILES)
