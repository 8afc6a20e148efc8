# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libpreload.la
libpreload_la_SOURCES = \
	src/recorder/preload/attach.c \
	src/recorder/preload/hooks.c src/recorder/preload/hooks.h \
	src/recorder/preload/sanitizer.c src/recorder/preload/sanitizer.h \
	src/recorder/preload/start.c
libpreload_la_CFLAGS = $(PRELOAD_CFLAGS)

# What the recorder and the preload library share. -z initfirst and -init: see start.c.
HOOK_LIBS = libpreload.la libheap.la libprocess.la libseccomp_hooks.la libdescriptors.la \
	libtime_hooks.la libscan.la libust.la libgate.la liblink.la librebind.la librecording.la \
	libevents.la
HOOK_LDFLAGS = -no-undefined -Wl,-z,now -Wl,-z,nodelete -Wl,-z,initfirst -Wl,-init=preload_start \
	-Wl,-rpath,'$$ORIGIN' -Wl,--gc-sections \
	-Wl,--version-script=$(top_srcdir)/src/recorder/preload/exports.map
EXTRA_DIST += src/recorder/preload/exports.map
