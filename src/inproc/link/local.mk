noinst_LTLIBRARIES += liblink.la
liblink_la_SOURCES = \
	src/inproc/link/own_memory.c src/inproc/link/own_memory.h \
	src/inproc/link/pool_change.c src/inproc/link/pool_change.h \
	src/inproc/link/recording_link.c src/inproc/link/recording_link.h
liblink_la_CFLAGS = $(PRELOAD_CFLAGS)
