# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libust.la
libust_la_SOURCES = \
	src/recorder/ust/lttng.c src/recorder/ust/lttng.h \
	src/recorder/ust/lttng_descriptors.c src/recorder/ust/lttng_descriptors.h \
	src/recorder/ust/lttng_environment.c src/recorder/ust/lttng_environment.h \
	src/recorder/ust/lttng_fork.c src/recorder/ust/lttng_fork.h \
	src/recorder/ust/lttng_name.c src/recorder/ust/lttng_name.h \
	src/recorder/ust/lttng_stall.c src/recorder/ust/lttng_stall.h \
	src/recorder/ust/lttng_threads.c src/recorder/ust/lttng_threads.h \
	src/recorder/ust/lttng_user.c src/recorder/ust/lttng_user.h
libust_la_CFLAGS = $(PRELOAD_CFLAGS)
