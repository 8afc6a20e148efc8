noinst_LTLIBRARIES += libsession.la
libsession_la_SOURCES = \
	src/session/control.c src/session/control.h \
	src/session/daemon.c src/session/daemon.h \
	src/session/environment.c src/session/environment.h \
	src/session/identity.c src/session/identity.h \
	src/session/inspect.c src/session/inspect.h \
	src/session/installation.c src/session/installation.h \
	src/session/keeper.c src/session/keeper.h \
	src/session/kernel.c src/session/kernel.h \
	src/session/output.c src/session/output.h \
	src/session/plan.c src/session/plan.h \
	src/session/program.c src/session/program.h \
	src/session/progress.c src/session/progress.h \
	src/session/recorder.c src/session/recorder.h \
	src/session/recording.c src/session/recording.h \
	src/session/rescue.c src/session/rescue.h \
	src/session/rings.c src/session/rings.h \
	src/session/script.c src/session/script.h \
	src/session/selection.c src/session/selection.h \
	src/session/signals.c src/session/signals.h \
	src/session/stack_filter.c src/session/stack_filter.h \
	src/session/streams.c src/session/streams.h \
	src/session/request.h
libsession_la_CPPFLAGS = $(AM_CPPFLAGS) $(LTTNG_CTL_CFLAGS) $(LIBXML_CFLAGS) \
	-DCONFIGURED_BINDIR='"$(bindir)"' -DCONFIGURED_LIBDIR='"$(libdir)"'
libsession_la_LIBADD = $(LTTNG_CTL_LIBS) $(LIBXML_LIBS)

pkglib_LTLIBRARIES = lttng-callstack-daemon.la
lttng_callstack_daemon_la_SOURCES = src/session/daemon_preload.c
lttng_callstack_daemon_la_LDFLAGS = -module -avoid-version
lttng_callstack_daemon_la_CPPFLAGS = $(AM_CPPFLAGS) $(LTTNG_CTL_CFLAGS)
