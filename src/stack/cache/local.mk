# SPDX-License-Identifier: MIT
if NATIVE_WALKER
noinst_LTLIBRARIES += libcache.la
libcache_la_SOURCES = \
	src/stack/cache/last_walk.h \
	src/stack/cache/shape.h \
	src/stack/cache/shape_find.c src/stack/cache/shape_find.h \
	src/stack/cache/shape_index.c src/stack/cache/shape_index.h \
	src/stack/cache/shape_store.c \
	src/stack/cache/shape_table.h
libcache_la_CFLAGS = $(IN_PROCESS_CFLAGS)
CACHE_LIBS = libcache.la
endif
