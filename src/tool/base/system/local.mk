# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libsystem.la
libsystem_la_SOURCES = \
	src/tool/base/system/child_process.c src/tool/base/system/child_process.h \
	src/tool/base/system/identity.c src/tool/base/system/identity.h \
	src/tool/base/system/installation.c src/tool/base/system/installation.h \
	src/tool/base/system/last_trace.c src/tool/base/system/last_trace.h \
	src/tool/base/system/path.c src/tool/base/system/path.h \
	src/tool/base/system/proc_files.c src/tool/base/system/proc_files.h \
	src/tool/base/system/process_stat.c src/tool/base/system/process_stat.h \
	src/tool/base/system/processors.c src/tool/base/system/processors.h
libsystem_la_CPPFLAGS = $(AM_CPPFLAGS) \
	-DCONFIGURED_BINDIR='"$(bindir)"' -DCONFIGURED_LIBDIR='"$(libdir)"'
