# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libgate.la
libgate_la_SOURCES = \
	src/recorder/output/output.h \
	src/recorder/output/write_gate.c src/recorder/output/write_gate.h
libgate_la_CFLAGS = $(PRELOAD_CFLAGS)
