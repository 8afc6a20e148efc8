# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += librealtime_hooks.la
librealtime_hooks_la_SOURCES = \
	src/recorder/hooks/time/realtime/fault_rings.c src/recorder/hooks/time/realtime/fault_rings.h \
	src/recorder/hooks/time/realtime/prefault.c src/recorder/hooks/time/realtime/prefault.h \
	src/recorder/hooks/time/realtime/thread_counters.c src/recorder/hooks/time/realtime/thread_counters.h \
	src/recorder/hooks/time/realtime/unsafe_calls.c src/recorder/hooks/time/realtime/unsafe_calls.h \
	src/recorder/hooks/time/realtime/unsafe_functions.h
librealtime_hooks_la_CFLAGS = $(PRELOAD_CFLAGS)
