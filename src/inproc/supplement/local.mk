lib_LTLIBRARIES += liblttng-ust-callstack-alloc.la
liblttng_ust_callstack_alloc_la_SOURCES = \
	src/inproc/supplement/aligned.c \
	src/inproc/supplement/mapping.c \
	src/inproc/supplement/operators.c \
	src/inproc/supplement/supplement_probes.c
liblttng_ust_callstack_alloc_la_CFLAGS = $(IN_PROCESS_CFLAGS) $(LTTNG_UST_CFLAGS) $(INTERPOSER_CFLAGS)
liblttng_ust_callstack_alloc_la_LIBADD = liblifetime.la libinterpose.la $(LTTNG_UST_LIBS)
liblttng_ust_callstack_alloc_la_LDFLAGS = -no-undefined -Wl,-z,now -Wl,-z,nodelete \
	-Wl,-fini=late_exit_begin
