# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libseccomp_hooks.la
libseccomp_hooks_la_SOURCES = \
	src/recorder/hooks/seccomp/seccomp.c src/recorder/hooks/seccomp/seccomp.h
libseccomp_hooks_la_CFLAGS = $(PRELOAD_CFLAGS)
