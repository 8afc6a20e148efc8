# SPDX-License-Identifier: MIT
# Only 32-bit ARM's walker uses this, but it builds anywhere, so that any machine can test it.
noinst_LTLIBRARIES += libarm.la
libarm_la_SOURCES = \
	src/stack/arm/a32.c \
	src/stack/arm/effects.h \
	src/stack/arm/exidx.c src/stack/arm/exidx.h \
	src/stack/arm/frame.c src/stack/arm/frame.h \
	src/stack/arm/literals.c src/stack/arm/literals.h \
	src/stack/arm/machine.c src/stack/arm/machine.h \
	src/stack/arm/thumb.c
libarm_la_CFLAGS = $(IN_PROCESS_CFLAGS)
