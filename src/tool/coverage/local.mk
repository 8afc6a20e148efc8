noinst_LTLIBRARIES += libcoverage.la
libcoverage_la_SOURCES = \
	src/tool/coverage/exec_census.c src/tool/coverage/exec_census.h \
	src/tool/coverage/obstacles.c src/tool/coverage/obstacles.h \
	src/tool/coverage/process_notes.c src/tool/coverage/process_notes.h
libcoverage_la_CFLAGS = $(AM_CFLAGS)
libcoverage_la_LIBADD = librecording.la
