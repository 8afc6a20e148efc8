# The recorder takes stacks too, and has a copy of its own.
noinst_LTLIBRARIES += libworkspace.la
libworkspace_la_SOURCES = src/inproc/provider/thread_state.c src/inproc/provider/thread_state.h
libworkspace_la_CFLAGS = $(libprovider_la_CFLAGS)

noinst_LTLIBRARIES += libprovider.la
libprovider_la_SOURCES = \
	src/inproc/provider/api_heap.c \
	src/inproc/provider/callbacks.c src/inproc/provider/callbacks.h \
	src/inproc/provider/context_fields.c src/inproc/provider/context_fields.h \
	src/inproc/provider/heap_events.h \
	src/inproc/provider/lttng_abi.h \
	src/inproc/provider/module_events.c src/inproc/provider/module_events.h \
	src/inproc/provider/module_tracepoints.h \
	src/inproc/provider/pending.c src/inproc/provider/pending.h \
	src/inproc/provider/private_api.c src/inproc/provider/private_api.h \
	src/inproc/provider/provider_probes.c \
	src/inproc/provider/settings.c src/inproc/provider/settings.h \
	src/inproc/provider/values.c src/inproc/provider/values.h
libprovider_la_CFLAGS = $(IN_PROCESS_CFLAGS) $(LTTNG_UST_CFLAGS)

# -z now: a lazily bound call would run the loader inside a signal handler, on kilobytes of stack.
# -z nodelete: lttng-ust may be calling us at any time.
lib_LTLIBRARIES += liblttng-ust-callstack.la
liblttng_ust_callstack_la_SOURCES = src/inproc/provider/load.c
liblttng_ust_callstack_la_CFLAGS = $(libprovider_la_CFLAGS)
liblttng_ust_callstack_la_LIBADD = libprovider.la libworkspace.la libcapture.la libnames.la \
	$(UNWINDER_LIBS) $(LTTNG_UST_LIBS) -ldl -lpthread
liblttng_ust_callstack_la_LDFLAGS = -version-info 0:0:0 -no-undefined \
	-Wl,-z,now -Wl,-z,nodelete -Wl,--gc-sections \
	-Wl,--version-script=$(top_srcdir)/src/inproc/provider/exports.map
EXTRA_liblttng_ust_callstack_la_DEPENDENCIES = src/inproc/provider/exports.map
EXTRA_DIST += src/inproc/provider/exports.map

lttngincludedir = $(includedir)/lttng
lttnginclude_HEADERS = include/lttng/ust-callstack.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = lttng-ust-callstack.pc
