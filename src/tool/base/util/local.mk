# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libutil.la
libutil_la_SOURCES = \
	src/tool/base/util/clock.h \
	src/tool/base/util/hash_map.c src/tool/base/util/hash_map.h \
	src/tool/base/util/memory.c src/tool/base/util/memory.h \
	src/tool/base/util/message.c src/tool/base/util/message.h \
	src/tool/base/util/progress.c src/tool/base/util/progress.h \
	src/tool/base/util/second_thread.c src/tool/base/util/second_thread.h \
	src/tool/base/util/shell.c src/tool/base/util/shell.h \
	src/tool/base/util/size.c src/tool/base/util/size.h \
	src/tool/base/util/string_pool.c src/tool/base/util/string_pool.h \
	src/tool/base/util/strings.c src/tool/base/util/strings.h \
	src/tool/base/util/text_file.c src/tool/base/util/text_file.h \
	src/tool/base/util/vector.h
libutil_la_CFLAGS = $(AM_CFLAGS) $(XXHASH_CFLAGS) $(ICU_CFLAGS)
libutil_la_LIBADD = $(ICU_LIBS) -lpthread
