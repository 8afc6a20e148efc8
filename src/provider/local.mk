noinst_LTLIBRARIES += libprovider.la
libprovider_la_CFLAGS = $(IN_PROCESS_CFLAGS) $(LTTNG_UST_CFLAGS)
libprovider_la_LIBADD = libnames.la libunwinder.la libformat.la $(LTTNG_UST_LIBS) -ldl -lpthread
libprovider_la_SOURCES = \
	src/provider/api_capture.c src/provider/api_heap.c \
	src/provider/callbacks.c src/provider/callbacks.h \
	src/provider/capture.c src/provider/capture.h \
	src/provider/fields.c src/provider/fields.h \
	src/provider/heap_events.h \
	src/provider/ids.c src/provider/ids.h \
	src/provider/lttng_abi.h \
	src/provider/notice_events.h src/provider/notices.c src/provider/notices.h \
	src/provider/pending.c src/provider/pending.h \
	src/provider/probes.c \
	src/provider/settings.c src/provider/settings.h \
	src/provider/sighting.h \
	src/provider/thread.c src/provider/thread.h \
	src/provider/values.c src/provider/values.h

# -z now: a lazily bound call would run the loader inside a signal handler, on kilobytes of stack.
# -z nodelete: lttng-ust may be calling us at any time.
lib_LTLIBRARIES += liblttng-ust-callstack.la
liblttng_ust_callstack_la_SOURCES = src/provider/load.c
liblttng_ust_callstack_la_CFLAGS = $(libprovider_la_CFLAGS)
liblttng_ust_callstack_la_LIBADD = libprovider.la
liblttng_ust_callstack_la_LDFLAGS = -version-info 0:0:0 -no-undefined \
	-Wl,-z,now -Wl,-z,nodelete -Wl,--gc-sections \
	-Wl,--version-script=$(top_srcdir)/src/provider/exports.map
EXTRA_liblttng_ust_callstack_la_DEPENDENCIES = src/provider/exports.map
EXTRA_DIST += src/provider/exports.map

lttngincludedir = $(includedir)/lttng
lttnginclude_HEADERS = include/lttng/ust-callstack.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = lttng-ust-callstack.pc
