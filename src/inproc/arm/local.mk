# Only 32-bit ARM's walker uses this, but it builds anywhere, so that any machine can test it.
noinst_LTLIBRARIES += libarm.la
libarm_la_SOURCES = \
	src/inproc/arm/a32.c \
	src/inproc/arm/effects.h \
	src/inproc/arm/exidx.c src/inproc/arm/exidx.h \
	src/inproc/arm/frame.c src/inproc/arm/frame.h \
	src/inproc/arm/literals.c src/inproc/arm/literals.h \
	src/inproc/arm/machine.c src/inproc/arm/machine.h \
	src/inproc/arm/thumb.c
libarm_la_CFLAGS = $(IN_PROCESS_CFLAGS)
