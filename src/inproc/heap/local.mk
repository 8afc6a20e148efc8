noinst_LTLIBRARIES += libheap.la
libheap_la_SOURCES = \
	src/inproc/heap/allocator_total.c src/inproc/heap/allocator_total.h \
	src/inproc/heap/allocators.c src/inproc/heap/allocators.h \
	src/inproc/heap/entry_points.c src/inproc/heap/entry_points.h \
	src/inproc/heap/heap_hooks.c src/inproc/heap/heap_hooks.h \
	src/inproc/heap/mapping_hooks.c \
	src/inproc/heap/restatement.c src/inproc/heap/restatement.h \
	src/inproc/heap/sample_gap.h \
	src/inproc/heap/sample_set.c src/inproc/heap/sample_set.h \
	src/inproc/heap/sampler.c src/inproc/heap/sampler.h
libheap_la_CFLAGS = $(PRELOAD_CFLAGS)
