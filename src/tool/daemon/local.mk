noinst_LTLIBRARIES += libdaemon.la
libdaemon_la_SOURCES = \
	src/tool/daemon/control.c src/tool/daemon/control.h \
	src/tool/daemon/daemon.c src/tool/daemon/daemon.h \
	src/tool/daemon/inspect.c src/tool/daemon/inspect.h \
	src/tool/daemon/session_scope.c \
	src/tool/daemon/supervisor.c src/tool/daemon/supervisor.h
libdaemon_la_CFLAGS = $(AM_CFLAGS) $(LTTNG_CTL_CFLAGS) $(LIBXML_CFLAGS)
libdaemon_la_LIBADD = $(LTTNG_CTL_LIBS) $(LIBXML_LIBS) -lrt

pkglib_LTLIBRARIES = lttng-callstack-daemon.la
lttng_callstack_daemon_la_SOURCES = src/tool/daemon/daemon_preload.c src/tool/system/process_stat.c
lttng_callstack_daemon_la_LDFLAGS = -module -avoid-version
