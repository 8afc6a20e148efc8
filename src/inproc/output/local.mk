noinst_LTLIBRARIES += libgate.la
libgate_la_SOURCES = \
	src/inproc/output/output.h \
	src/inproc/output/write_gate.c src/inproc/output/write_gate.h
libgate_la_CFLAGS = $(PRELOAD_CFLAGS)
