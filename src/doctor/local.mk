noinst_LTLIBRARIES += libdoctor.la
libdoctor_la_SOURCES = \
	src/doctor/checks.h \
	src/doctor/cures.c src/doctor/cures.h \
	src/doctor/findings.c src/doctor/findings.h \
	src/doctor/installation.c \
	src/doctor/module.c \
	src/doctor/program.c \
	src/doctor/session.c \
	src/doctor/target.c src/doctor/target.h \
	src/doctor/trace.c \
	src/doctor/under.c src/doctor/under.h \
	src/symbol/unwind_coverage.c src/symbol/unwind_coverage.h
libdoctor_la_CPPFLAGS = $(AM_CPPFLAGS) $(LIBDW_CFLAGS)
