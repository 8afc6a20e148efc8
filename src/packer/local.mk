# All but the tracepoints, so that tests can link it.
noinst_LTLIBRARIES += libpacker.la
libpacker_la_SOURCES = \
	src/packer/batch_writer.c src/packer/batch_writer.h \
	src/packer/call_encoder.c src/packer/call_encoder.h \
	src/packer/column_numbers.h \
	src/packer/life_watch.c src/packer/life_watch.h \
	src/packer/liveness.c src/packer/liveness.h \
	src/packer/parts.c src/packer/parts.h \
	src/packer/pool_record.c src/packer/pool_record.h \
	src/packer/remembered.c src/packer/remembered.h \
	src/packer/restate.c src/packer/restate.h \
	src/packer/sweep.c src/packer/sweep.h
libpacker_la_CFLAGS = $(AM_CFLAGS) $(ZSTD_CFLAGS)
libpacker_la_LIBADD = $(ZSTD_LIBS)

packerexecdir = $(pkglibdir)
packerexec_PROGRAMS = lttng-callstack-packer
lttng_callstack_packer_SOURCES = \
	src/packer/packer.c \
	src/packer/packer_tracepoints.h \
	src/packer/source_tracepoints.h \
	src/packer/tick_scale.c src/packer/tick_scale.h
lttng_callstack_packer_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
# The whole of libutil.la would load ICU, which takes longer than the rest of the packer's start.
lttng_callstack_packer_LDADD = libpacker.la src/tool/util/libutil_la-hash_map.lo \
	src/tool/util/libutil_la-memory.lo src/tool/util/libutil_la-message.lo librecording.la \
	libformat.la $(LTTNG_UST_LIBS)
