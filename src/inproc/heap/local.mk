noinst_LTLIBRARIES += libheap.la
libheap_la_SOURCES = \
	src/inproc/heap/allocators.c src/inproc/heap/allocators.h \
	src/inproc/heap/entry_points.c src/inproc/heap/entry_points.h \
	src/inproc/heap/heap_hooks.c src/inproc/heap/heap_hooks.h \
	src/inproc/heap/heap_probes.c \
	src/inproc/heap/heap_record.h \
	src/inproc/heap/libc_events.h \
	src/inproc/heap/mapping_hooks.c \
	src/inproc/heap/packing.c src/inproc/heap/packing.h
libheap_la_CFLAGS = $(PRELOAD_CFLAGS)
