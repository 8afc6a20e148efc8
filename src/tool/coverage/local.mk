noinst_LTLIBRARIES += libcoverage.la
libcoverage_la_SOURCES = \
	src/tool/coverage/exec_census.c src/tool/coverage/exec_census.h \
	src/tool/coverage/obstacles.c src/tool/coverage/obstacles.h \
	src/tool/coverage/pool_server.c src/tool/coverage/pool_server.h \
	src/tool/coverage/process_notes.c src/tool/coverage/process_notes.h \
	src/tool/coverage/remarks.c src/tool/coverage/remarks.h \
	src/tool/coverage/socket_access.c src/tool/coverage/socket_access.h
libcoverage_la_CFLAGS = $(AM_CFLAGS)
libcoverage_la_LIBADD = librecording.la
