# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += liblink.la
liblink_la_SOURCES = \
	src/recorder/link/own_memory.c src/recorder/link/own_memory.h \
	src/recorder/link/pool_change.c src/recorder/link/pool_change.h \
	src/recorder/link/recording_link.c src/recorder/link/recording_link.h \
	src/recorder/link/tracer_costs.c src/recorder/link/tracer_costs.h
liblink_la_CFLAGS = $(PRELOAD_CFLAGS)
