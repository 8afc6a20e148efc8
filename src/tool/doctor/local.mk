# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libdoctor.la
libdoctor_la_SOURCES = \
	src/tool/doctor/check_installation.c \
	src/tool/doctor/check_leftovers.c \
	src/tool/doctor/check_module.c \
	src/tool/doctor/check_program.c \
	src/tool/doctor/check_session.c \
	src/tool/doctor/check_trace.c \
	src/tool/doctor/checks.h \
	src/tool/doctor/cures.c src/tool/doctor/cures.h \
	src/tool/doctor/findings.c src/tool/doctor/findings.h \
	src/tool/doctor/preflight.c src/tool/doctor/preflight.h \
	src/tool/doctor/target.c src/tool/doctor/target.h
libdoctor_la_CFLAGS = $(AM_CFLAGS) $(LIBDW_CFLAGS)
