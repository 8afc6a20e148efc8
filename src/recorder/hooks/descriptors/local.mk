# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libdescriptors.la
libdescriptors_la_SOURCES = \
	src/recorder/hooks/descriptors/blocking_openers.c \
	src/recorder/hooks/descriptors/close.c src/recorder/hooks/descriptors/close.h \
	src/recorder/hooks/descriptors/descriptor_hooks.c \
	src/recorder/hooks/descriptors/descriptors.c src/recorder/hooks/descriptors/descriptors.h
libdescriptors_la_CFLAGS = $(PRELOAD_CFLAGS)
