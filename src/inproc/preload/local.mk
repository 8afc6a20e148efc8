noinst_LTLIBRARIES += libpreload.la
libpreload_la_SOURCES = \
	src/inproc/preload/attach.c \
	src/inproc/preload/hooks.c src/inproc/preload/hooks.h \
	src/inproc/preload/sanitizer.c src/inproc/preload/sanitizer.h \
	src/inproc/preload/start.c
libpreload_la_CFLAGS = $(PRELOAD_CFLAGS)

# What the recorder and the preload library share. -z initfirst and -init: see start.c.
HOOK_LIBS = libpreload.la libheap.la libprocess.la libscan.la libust.la libgate.la liblink.la \
	librebind.la librecording.la
HOOK_LDFLAGS = -no-undefined -Wl,-z,now -Wl,-z,nodelete -Wl,-z,initfirst -Wl,-init=preload_start \
	-Wl,-rpath,'$$ORIGIN' -Wl,--gc-sections \
	-Wl,--version-script=$(top_srcdir)/src/inproc/preload/exports.map
EXTRA_DIST += src/inproc/preload/exports.map
