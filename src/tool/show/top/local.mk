# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libtop.la
libtop_la_SOURCES = \
	src/tool/show/top/child_recorder.c src/tool/show/top/child_recorder.h \
	src/tool/show/top/top_reading.c src/tool/show/top/top_reading.h \
	src/tool/show/top/top_screen.c src/tool/show/top/top_screen.h \
	src/tool/show/top/top_table.c src/tool/show/top/top_table.h
libtop_la_CFLAGS = $(AM_CFLAGS) $(NCURSES_INCLUDES)
libtop_la_LIBADD = $(NCURSES_LIBS)
