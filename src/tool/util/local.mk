noinst_LTLIBRARIES += libutil.la
libutil_la_SOURCES = \
	src/tool/util/clock.h \
	src/tool/util/hash_map.c src/tool/util/hash_map.h \
	src/tool/util/memory.c src/tool/util/memory.h \
	src/tool/util/message.c src/tool/util/message.h \
	src/tool/util/second_thread.c src/tool/util/second_thread.h \
	src/tool/util/shell.c src/tool/util/shell.h \
	src/tool/util/size.c src/tool/util/size.h \
	src/tool/util/string_pool.c src/tool/util/string_pool.h \
	src/tool/util/strings.c src/tool/util/strings.h \
	src/tool/util/text_file.c src/tool/util/text_file.h \
	src/tool/util/vector.h
libutil_la_CFLAGS = $(AM_CFLAGS) $(XXHASH_CFLAGS) $(ICU_CFLAGS)
libutil_la_LIBADD = $(ICU_LIBS) -lpthread
