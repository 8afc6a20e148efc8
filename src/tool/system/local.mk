noinst_LTLIBRARIES += libsystem.la
libsystem_la_SOURCES = \
	src/tool/system/child_process.c src/tool/system/child_process.h \
	src/tool/system/installation.c src/tool/system/installation.h \
	src/tool/system/last_trace.c src/tool/system/last_trace.h \
	src/tool/system/path.c src/tool/system/path.h
libsystem_la_CPPFLAGS = $(AM_CPPFLAGS) \
	-DCONFIGURED_BINDIR='"$(bindir)"' -DCONFIGURED_LIBDIR='"$(libdir)"'
