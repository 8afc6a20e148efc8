noinst_LTLIBRARIES += libarch.la
libarch_la_SOURCES = \
	src/inproc/arch/aarch64.c src/inproc/arch/aarch64.h \
	src/inproc/arch/arch.h \
	src/inproc/arch/arm.c src/inproc/arch/arm.h \
	src/inproc/arch/generic.h \
	src/inproc/arch/x86_64.h
libarch_la_CFLAGS = $(IN_PROCESS_CFLAGS)
