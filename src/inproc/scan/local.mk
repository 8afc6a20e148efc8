noinst_LTLIBRARIES += libscan.la
libscan_la_SOURCES = \
	src/inproc/scan/mappings.c src/inproc/scan/mappings.h \
	src/inproc/scan/marking.c src/inproc/scan/marking.h \
	src/inproc/scan/memory_map.c src/inproc/scan/memory_map.h \
	src/inproc/scan/parking.c src/inproc/scan/parking.h \
	src/inproc/scan/patience.h \
	src/inproc/scan/registers.c src/inproc/scan/registers.h \
	src/inproc/scan/roots.c src/inproc/scan/roots.h \
	src/inproc/scan/scan.c src/inproc/scan/scan.h \
	src/inproc/scan/watch.c src/inproc/scan/watch.h
libscan_la_CFLAGS = $(PRELOAD_CFLAGS)
