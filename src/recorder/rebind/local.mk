# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += librebind.la
librebind_la_SOURCES = \
	src/recorder/rebind/branch_guard.c src/recorder/rebind/branch_guard.h \
	src/recorder/rebind/dynamic_module.c src/recorder/rebind/dynamic_module.h \
	src/recorder/rebind/known_modules.c src/recorder/rebind/known_modules.h \
	src/recorder/rebind/rebind.c src/recorder/rebind/rebind.h
librebind_la_CFLAGS = $(IN_PROCESS_CFLAGS)
