# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libtime_hooks.la
libtime_hooks_la_SOURCES = \
	src/recorder/hooks/time/cpu_clocks.c src/recorder/hooks/time/cpu_clocks.h \
	src/recorder/hooks/time/time64.h \
	src/recorder/hooks/time/time_recording.c src/recorder/hooks/time/time_recording.h \
	src/recorder/hooks/time/timed_threads.c src/recorder/hooks/time/timed_threads.h
libtime_hooks_la_CFLAGS = $(PRELOAD_CFLAGS)
libtime_hooks_la_LIBADD = libcpu_hooks.la libwait_hooks.la librealtime_hooks.la

include src/recorder/hooks/time/cpu/local.mk
include src/recorder/hooks/time/waits/local.mk
include src/recorder/hooks/time/realtime/local.mk
