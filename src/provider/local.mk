# SPDX-License-Identifier: MIT
# This is a separate library because the recorder also captures stacks, and links its own copy.
noinst_LTLIBRARIES += libworkspace.la
libworkspace_la_SOURCES = src/provider/thread_state.c src/provider/thread_state.h
libworkspace_la_CFLAGS = $(libprovider_la_CFLAGS)

noinst_LTLIBRARIES += libprovider.la
libprovider_la_SOURCES = \
	src/provider/api_heap.c \
	src/provider/callbacks.c src/provider/callbacks.h \
	src/provider/context_fields.c src/provider/context_fields.h \
	src/provider/counters_context.c src/provider/counters_context.h \
	src/provider/heap_events.h \
	src/provider/lttng_abi.h \
	src/provider/module_events.c src/provider/module_events.h \
	src/provider/module_tracepoints.h \
	src/provider/pending.c src/provider/pending.h \
	src/provider/private_api.c src/provider/private_api.h \
	src/provider/provider_probes.c \
	src/provider/settings.c src/provider/settings.h \
	src/provider/values.c src/provider/values.h
libprovider_la_CFLAGS = $(IN_PROCESS_CFLAGS) $(LTTNG_UST_CFLAGS)

# -z now: a lazily bound call would run the loader inside a signal handler, on kilobytes of stack.
# -z nodelete: lttng-ust may be calling us at any time.
lib_LTLIBRARIES += liblttng-ust-callstack.la
liblttng_ust_callstack_la_SOURCES = src/provider/load.c
liblttng_ust_callstack_la_CFLAGS = $(libprovider_la_CFLAGS)
liblttng_ust_callstack_la_LIBADD = libprovider.la libworkspace.la libcapture.la libnames.la \
	$(UNWINDER_LIBS) $(LTTNG_UST_LIBS) -ldl -lpthread
liblttng_ust_callstack_la_LDFLAGS = -version-info 0:0:0 -no-undefined \
	-Wl,-z,now -Wl,-z,nodelete -Wl,--gc-sections \
	-Wl,--version-script=$(top_srcdir)/src/provider/exports.map
EXTRA_liblttng_ust_callstack_la_DEPENDENCIES = src/provider/exports.map
EXTRA_DIST += src/provider/exports.map

lttngincludedir = $(includedir)/lttng
lttnginclude_HEADERS = include/lttng/ust-callstack.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = lttng-ust-callstack.pc
