noinst_LTLIBRARIES += libcapture.la
libcapture_la_SOURCES = \
	src/inproc/capture/api_capture.c \
	src/inproc/capture/capture.c src/inproc/capture/capture.h \
	src/inproc/capture/ids.c src/inproc/capture/ids.h \
	src/inproc/capture/stack_lookup.c src/inproc/capture/stack_lookup.h \
	src/inproc/capture/told_modules.c src/inproc/capture/told_modules.h
libcapture_la_CFLAGS = $(IN_PROCESS_CFLAGS) $(LTTNG_UST_CFLAGS)
