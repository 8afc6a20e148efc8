# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libcoverage.la
libcoverage_la_SOURCES = \
	src/tool/record/coverage/exec_survey.c src/tool/record/coverage/exec_survey.h \
	src/tool/record/coverage/obstacles.c src/tool/record/coverage/obstacles.h \
	src/tool/record/coverage/pool_server.c src/tool/record/coverage/pool_server.h \
	src/tool/record/coverage/process_notes.c src/tool/record/coverage/process_notes.h \
	src/tool/record/coverage/remarks.c src/tool/record/coverage/remarks.h \
	src/tool/record/coverage/socket_access.c src/tool/record/coverage/socket_access.h
libcoverage_la_CFLAGS = $(AM_CFLAGS)
libcoverage_la_LIBADD = librecording.la
