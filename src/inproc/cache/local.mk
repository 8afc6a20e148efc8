if NATIVE_WALKER
noinst_LTLIBRARIES += libcache.la
libcache_la_SOURCES = \
	src/inproc/cache/last_walk.h \
	src/inproc/cache/shape.h \
	src/inproc/cache/shape_find.c src/inproc/cache/shape_find.h \
	src/inproc/cache/shape_index.c src/inproc/cache/shape_index.h \
	src/inproc/cache/shape_keep.c \
	src/inproc/cache/shape_table.h
libcache_la_CFLAGS = $(IN_PROCESS_CFLAGS)
CACHE_LIBS = libcache.la
endif
