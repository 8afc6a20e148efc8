# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libscan.la
libscan_la_SOURCES = \
	src/recorder/scan/mappings.c src/recorder/scan/mappings.h \
	src/recorder/scan/marking.c src/recorder/scan/marking.h \
	src/recorder/scan/memory_map.c src/recorder/scan/memory_map.h \
	src/recorder/scan/parking.c src/recorder/scan/parking.h \
	src/recorder/scan/patience.h \
	src/recorder/scan/registers.c src/recorder/scan/registers.h \
	src/recorder/scan/roots.c src/recorder/scan/roots.h \
	src/recorder/scan/scan.c src/recorder/scan/scan.h \
	src/recorder/scan/watch.c src/recorder/scan/watch.h
libscan_la_CFLAGS = $(PRELOAD_CFLAGS)
