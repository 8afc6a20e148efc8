# SPDX-License-Identifier: MIT
lib_LTLIBRARIES += liblttng-ust-callstack-preload.la
liblttng_ust_callstack_preload_la_SOURCES = \
	src/recorder/tracepoints/event_guard.c src/recorder/tracepoints/event_guard.h \
	src/recorder/tracepoints/fd_events.h \
	src/recorder/tracepoints/heap_event_fields.h \
	src/recorder/tracepoints/late_exit.c src/recorder/tracepoints/late_exit.h \
	src/recorder/tracepoints/libc_events.h \
	src/recorder/tracepoints/mapping_events.h \
	src/recorder/tracepoints/allocator_events.h \
	src/recorder/tracepoints/name_events.h \
	src/recorder/tracepoints/own_restatement.c \
	src/recorder/tracepoints/sample_events.h \
	src/recorder/tracepoints/sample_stacks.c src/recorder/tracepoints/sample_stacks.h \
	src/recorder/tracepoints/scan_events.h \
	src/recorder/tracepoints/supplement_events.h \
	src/recorder/tracepoints/thread_events.h \
	src/recorder/tracepoints/time_events.h \
	src/recorder/tracepoints/tracepoint_events.c \
	src/recorder/tracepoints/tracepoint_probes.c src/recorder/tracepoints/tracepoint_probes.h \
	src/recorder/tracepoints/tracepoint_process.c
liblttng_ust_callstack_preload_la_CFLAGS = $(PRELOAD_CFLAGS)
liblttng_ust_callstack_preload_la_LIBADD = $(HOOK_LIBS) libmodules.la libcfi.la libformat.la \
	liblttng-ust-callstack.la $(LTTNG_UST_LIBS) -ldl -lpthread
liblttng_ust_callstack_preload_la_LDFLAGS = $(HOOK_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-callstack-alloc.la
liblttng_ust_callstack_alloc_la_SOURCES = src/recorder/tracepoints/alloc_library.c
liblttng_ust_callstack_alloc_la_LIBADD = liblttng-ust-callstack-preload.la
liblttng_ust_callstack_alloc_la_LDFLAGS = -Wl,-rpath,'$$ORIGIN' -no-undefined
