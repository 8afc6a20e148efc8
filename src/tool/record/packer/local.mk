# SPDX-License-Identifier: MIT
# All but the tracepoints, so that tests can link it.
noinst_LTLIBRARIES += libpacker.la
libpacker_la_SOURCES = \
	src/tool/record/packer/batch_writer.c src/tool/record/packer/batch_writer.h \
	src/tool/record/packer/call_encoder.c src/tool/record/packer/call_encoder.h \
	src/tool/record/packer/column_numbers.h \
	src/tool/record/packer/life_watch.c src/tool/record/packer/life_watch.h \
	src/tool/record/packer/liveness.c src/tool/record/packer/liveness.h \
	src/tool/record/packer/parts.c src/tool/record/packer/parts.h \
	src/tool/record/packer/pool_record.c src/tool/record/packer/pool_record.h \
	src/tool/record/packer/remembered.c src/tool/record/packer/remembered.h \
	src/tool/record/packer/restate.c src/tool/record/packer/restate.h \
	src/tool/record/packer/sweep.c src/tool/record/packer/sweep.h
libpacker_la_CFLAGS = $(AM_CFLAGS) $(ZSTD_CFLAGS)
libpacker_la_LIBADD = $(ZSTD_LIBS)

packerexecdir = $(pkglibdir)
packerexec_PROGRAMS = lttng-callstack-packer
lttng_callstack_packer_SOURCES = \
	src/tool/record/packer/packer.c \
	src/tool/record/packer/packer_tracepoints.h \
	src/tool/record/packer/source_tracepoints.h \
	src/tool/record/packer/tick_scale.c src/tool/record/packer/tick_scale.h
lttng_callstack_packer_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
# The whole of libutil.la would load ICU, which takes longer than the rest of the packer's start.
lttng_callstack_packer_LDADD = librss_watch.la libpacker.la src/tool/base/util/libutil_la-hash_map.lo \
	src/tool/base/util/libutil_la-memory.lo src/tool/base/util/libutil_la-message.lo librecording.la \
	libevents.la libformat.la $(LTTNG_UST_LIBS)

include src/tool/record/packer/resident/local.mk
