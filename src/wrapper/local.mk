lib_LTLIBRARIES += liblttng-ust-callstack-alloc.la
liblttng_ust_callstack_alloc_la_SOURCES = \
	src/wrapper/aligned.c \
	src/wrapper/descriptors.c \
	src/wrapper/early_start.c \
	src/wrapper/heap_events.h \
	src/wrapper/late_exit.c \
	src/wrapper/mapping.c \
	src/wrapper/mapping_events.h \
	src/wrapper/operators.c \
	src/wrapper/probes.c \
	src/wrapper/tracer.c src/wrapper/tracer.h \
	src/wrapper/wrap.h
# The compiler must not reason about malloc and its kin here, and exceptions pass through.
liblttng_ust_callstack_alloc_la_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS) -fno-builtin \
	-fasynchronous-unwind-tables
liblttng_ust_callstack_alloc_la_LIBADD = $(LTTNG_UST_LIBS)
liblttng_ust_callstack_alloc_la_LDFLAGS = -no-undefined -Wl,-z,now -Wl,-z,nodelete \
	-Wl,-fini=late_exit_begin
