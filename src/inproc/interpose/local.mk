noinst_LTLIBRARIES += libinterpose.la
libinterpose_la_SOURCES = \
	src/inproc/interpose/heap_event_fields.h \
	src/inproc/interpose/high_descriptor.h \
	src/inproc/interpose/mapping_events.h \
	src/inproc/interpose/mapping_wrappers.h \
	src/inproc/interpose/supplement_events.h \
	src/inproc/interpose/tracer_modules.c src/inproc/interpose/tracer_modules.h \
	src/inproc/interpose/wrap.h
libinterpose_la_CFLAGS = $(IN_PROCESS_CFLAGS) $(LTTNG_UST_CFLAGS) $(INTERPOSER_CFLAGS)
