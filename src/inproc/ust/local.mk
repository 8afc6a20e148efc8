noinst_LTLIBRARIES += libust.la
libust_la_SOURCES = \
	src/inproc/ust/lttng.c src/inproc/ust/lttng.h \
	src/inproc/ust/lttng_descriptors.c src/inproc/ust/lttng_descriptors.h \
	src/inproc/ust/lttng_environment.c src/inproc/ust/lttng_environment.h \
	src/inproc/ust/lttng_fork.c src/inproc/ust/lttng_fork.h \
	src/inproc/ust/lttng_name.c src/inproc/ust/lttng_name.h \
	src/inproc/ust/lttng_stall.c src/inproc/ust/lttng_stall.h \
	src/inproc/ust/lttng_threads.c src/inproc/ust/lttng_threads.h \
	src/inproc/ust/lttng_user.c src/inproc/ust/lttng_user.h
libust_la_CFLAGS = $(PRELOAD_CFLAGS)
