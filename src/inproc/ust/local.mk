noinst_LTLIBRARIES += libust.la
libust_la_SOURCES = \
	src/inproc/ust/invitation.c src/inproc/ust/invitation.h \
	src/inproc/ust/late_tls.c src/inproc/ust/late_tls.h \
	src/inproc/ust/recording_link.c src/inproc/ust/recording_link.h \
	src/inproc/ust/registration.c src/inproc/ust/registration.h \
	src/inproc/ust/tracer_descriptors.c src/inproc/ust/tracer_descriptors.h \
	src/inproc/ust/tracer_signals.c src/inproc/ust/tracer_signals.h \
	src/inproc/ust/tracer_start.c src/inproc/ust/tracer_start.h \
	src/inproc/ust/tracer_tls.c src/inproc/ust/tracer_tls.h \
	src/inproc/ust/tracer_variables.c src/inproc/ust/tracer_variables.h
libust_la_CFLAGS = $(PRELOAD_CFLAGS)
