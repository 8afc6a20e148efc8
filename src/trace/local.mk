noinst_LTLIBRARIES += libtrace.la
libtrace_la_SOURCES = \
	src/trace/crash_guard.c src/trace/crash_guard.h \
	src/trace/fields.c src/trace/fields.h \
	src/trace/folders.c src/trace/folders.h \
	src/trace/hindsight.c src/trace/hindsight.h \
	src/trace/layout.c src/trace/layout.h \
	src/trace/merge.c src/trace/merge.h \
	src/trace/metadata.c src/trace/metadata.h \
	src/trace/packets.c src/trace/packets.h \
	src/trace/reader.c src/trace/reader.h \
	src/trace/source.c src/trace/source.h \
	src/trace/stack_values.c src/trace/stack_values.h \
	src/trace/summary.c src/trace/summary.h \
	src/trace/tracker.c src/trace/tracker.h
libtrace_la_CFLAGS = $(AM_CFLAGS) $(BABELTRACE_CFLAGS)
libtrace_la_LIBADD = $(BABELTRACE_LIBS)
