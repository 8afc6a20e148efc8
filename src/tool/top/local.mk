noinst_LTLIBRARIES += libtop.la
libtop_la_SOURCES = \
	src/tool/top/own_recording.c src/tool/top/own_recording.h \
	src/tool/top/top_screen.c src/tool/top/top_screen.h \
	src/tool/top/top_table.c src/tool/top/top_table.h
libtop_la_CFLAGS = $(AM_CFLAGS) $(NCURSES_INCLUDES)
libtop_la_LIBADD = $(NCURSES_LIBS)
