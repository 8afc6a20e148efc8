lib_LTLIBRARIES += liblttng-ust-callstack-preload.la
liblttng_ust_callstack_preload_la_SOURCES = \
	src/inproc/tracepoints/event_guard.c src/inproc/tracepoints/event_guard.h \
	src/inproc/tracepoints/fd_events.h \
	src/inproc/tracepoints/heap_event_fields.h \
	src/inproc/tracepoints/late_exit.c src/inproc/tracepoints/late_exit.h \
	src/inproc/tracepoints/libc_events.h \
	src/inproc/tracepoints/mapping_events.h \
	src/inproc/tracepoints/allocator_events.h \
	src/inproc/tracepoints/name_events.h \
	src/inproc/tracepoints/own_restatement.c \
	src/inproc/tracepoints/sample_events.h \
	src/inproc/tracepoints/sample_stacks.c src/inproc/tracepoints/sample_stacks.h \
	src/inproc/tracepoints/scan_events.h \
	src/inproc/tracepoints/supplement_events.h \
	src/inproc/tracepoints/thread_events.h \
	src/inproc/tracepoints/time_events.h \
	src/inproc/tracepoints/tracepoint_events.c \
	src/inproc/tracepoints/tracepoint_probes.c src/inproc/tracepoints/tracepoint_probes.h \
	src/inproc/tracepoints/tracepoint_process.c
liblttng_ust_callstack_preload_la_CFLAGS = $(PRELOAD_CFLAGS)
liblttng_ust_callstack_preload_la_LIBADD = $(HOOK_LIBS) libmodules.la libcfi.la libformat.la \
	liblttng-ust-callstack.la $(LTTNG_UST_LIBS) -ldl -lpthread
liblttng_ust_callstack_preload_la_LDFLAGS = $(HOOK_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-callstack-alloc.la
liblttng_ust_callstack_alloc_la_SOURCES = src/inproc/tracepoints/alloc_library.c
liblttng_ust_callstack_alloc_la_LIBADD = liblttng-ust-callstack-preload.la
liblttng_ust_callstack_alloc_la_LDFLAGS = -Wl,-rpath,'$$ORIGIN' -no-undefined
