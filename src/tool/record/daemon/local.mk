# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libdaemon.la
libdaemon_la_SOURCES = \
	src/tool/record/daemon/control.c src/tool/record/daemon/control.h \
	src/tool/record/daemon/daemon.c src/tool/record/daemon/daemon.h \
	src/tool/record/daemon/inspect.c src/tool/record/daemon/inspect.h \
	src/tool/record/daemon/session_scope.c \
	src/tool/record/daemon/supervisor.c src/tool/record/daemon/supervisor.h
libdaemon_la_CFLAGS = $(AM_CFLAGS) $(LTTNG_CTL_CFLAGS) $(LIBXML_CFLAGS)
libdaemon_la_LIBADD = $(LTTNG_CTL_LIBS) $(LIBXML_LIBS) -lrt

pkglib_LTLIBRARIES = lttng-callstack-daemon.la
lttng_callstack_daemon_la_SOURCES = src/tool/record/daemon/daemon_preload.c src/tool/base/system/process_stat.c
lttng_callstack_daemon_la_LDFLAGS = -module -avoid-version
