# -z initfirst and -init: see start.c. -z nodlopen: it must be there before the program starts.
lib_LTLIBRARIES += liblttng-ust-callstack-preload.la
liblttng_ust_callstack_preload_la_SOURCES = \
	src/inproc/preload/attach.c src/inproc/preload/attach.h \
	src/inproc/preload/sanitizer.c src/inproc/preload/sanitizer.h \
	src/inproc/preload/start.c
liblttng_ust_callstack_preload_la_CFLAGS = $(PRELOAD_CFLAGS)
liblttng_ust_callstack_preload_la_LIBADD = libheap.la libprocess.la libscan.la libust.la \
	librebind.la libinterpose.la librecording.la liblttng-ust-callstack.la $(LTTNG_UST_LIBS) -ldl -lpthread
liblttng_ust_callstack_preload_la_LDFLAGS = -no-undefined -Wl,-z,now -Wl,-z,nodelete \
	-Wl,-z,initfirst -Wl,-init=preload_start -Wl,-rpath,'$$ORIGIN'
