# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libcapture.la
libcapture_la_SOURCES = \
	src/stack/capture/api_capture.c \
	src/stack/capture/capture.c src/stack/capture/capture.h \
	src/stack/capture/ids.c src/stack/capture/ids.h \
	src/stack/capture/stack_lookup.c src/stack/capture/stack_lookup.h \
	src/stack/capture/told_modules.c src/stack/capture/told_modules.h
libcapture_la_CFLAGS = $(IN_PROCESS_CFLAGS) $(LTTNG_UST_CFLAGS)
