if BUILD_TOOL
noinst_LTLIBRARIES += libutil.la
libutil_la_SOURCES = \
	src/util/memory.c src/util/memory.h \
	src/util/message.c src/util/message.h \
	src/util/vector.h
endif
