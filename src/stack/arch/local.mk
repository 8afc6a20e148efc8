# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libarch.la
libarch_la_SOURCES = \
	src/stack/arch/aarch64.c src/stack/arch/aarch64.h \
	src/stack/arch/arch.h \
	src/stack/arch/arm.c src/stack/arch/arm.h \
	src/stack/arch/generic.h \
	src/stack/arch/x86_64.h
libarch_la_CFLAGS = $(IN_PROCESS_CFLAGS)
