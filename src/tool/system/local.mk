noinst_LTLIBRARIES += libsystem.la
libsystem_la_SOURCES = \
	src/tool/system/child_process.c src/tool/system/child_process.h \
	src/tool/system/identity.c src/tool/system/identity.h \
	src/tool/system/installation.c src/tool/system/installation.h \
	src/tool/system/last_trace.c src/tool/system/last_trace.h \
	src/tool/system/path.c src/tool/system/path.h \
	src/tool/system/proc_files.c src/tool/system/proc_files.h \
	src/tool/system/process_stat.c src/tool/system/process_stat.h \
	src/tool/system/processors.c src/tool/system/processors.h
libsystem_la_CPPFLAGS = $(AM_CPPFLAGS) \
	-DCONFIGURED_BINDIR='"$(bindir)"' -DCONFIGURED_LIBDIR='"$(libdir)"'
