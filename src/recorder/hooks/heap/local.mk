# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libheap.la
libheap_la_SOURCES = \
	src/recorder/hooks/heap/allocator_total.c src/recorder/hooks/heap/allocator_total.h \
	src/recorder/hooks/heap/allocators.c src/recorder/hooks/heap/allocators.h \
	src/recorder/hooks/heap/entry_points.c src/recorder/hooks/heap/entry_points.h \
	src/recorder/hooks/heap/heap_hooks.c src/recorder/hooks/heap/heap_hooks.h \
	src/recorder/hooks/heap/mapping_hooks.c \
	src/recorder/hooks/heap/restatement.c src/recorder/hooks/heap/restatement.h \
	src/recorder/hooks/heap/sample_gap.h \
	src/recorder/hooks/heap/sample_set.c src/recorder/hooks/heap/sample_set.h \
	src/recorder/hooks/heap/sampler.c src/recorder/hooks/heap/sampler.h
libheap_la_CFLAGS = $(PRELOAD_CFLAGS)
