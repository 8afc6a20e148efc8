noinst_LTLIBRARIES += liblink.la
liblink_la_SOURCES = \
	src/inproc/link/recording_link.c src/inproc/link/recording_link.h
liblink_la_CFLAGS = $(PRELOAD_CFLAGS)
