noinst_LTLIBRARIES += liblifetime.la
liblifetime_la_SOURCES = \
	src/inproc/lifetime/descriptors.c \
	src/inproc/lifetime/early_start.c \
	src/inproc/lifetime/late_exit.c
liblifetime_la_CFLAGS = $(IN_PROCESS_CFLAGS) $(LTTNG_UST_CFLAGS) $(INTERPOSER_CFLAGS)
