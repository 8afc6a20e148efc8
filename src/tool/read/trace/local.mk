# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libtrace.la
libtrace_la_SOURCES = \
	src/tool/read/trace/call_decoder.c src/tool/read/trace/call_decoder.h \
	src/tool/read/trace/context_counters.c src/tool/read/trace/context_counters.h \
	src/tool/read/trace/echoes.c src/tool/read/trace/echoes.h \
	src/tool/read/trace/format2_batch.c src/tool/read/trace/format2_batch.h \
	src/tool/read/trace/lookahead.c src/tool/read/trace/lookahead.h \
	src/tool/read/trace/packed_layouts.c src/tool/read/trace/packed_layouts.h \
	src/tool/read/trace/packed_sequence.c src/tool/read/trace/packed_sequence.h \
	src/tool/read/trace/perf_maps.c src/tool/read/trace/perf_maps.h \
	src/tool/read/trace/reader.c src/tool/read/trace/reader.h \
	src/tool/read/trace/reader_events.c \
	src/tool/read/trace/reader_parts.h \
	src/tool/read/trace/reader_stacks.c \
	src/tool/read/trace/recent_threads.h \
	src/tool/read/trace/run_merge.c src/tool/read/trace/run_merge.h \
	src/tool/read/trace/samples.c src/tool/read/trace/samples.h \
	src/tool/read/trace/source.c src/tool/read/trace/source.h \
	src/tool/read/trace/source_follower.c src/tool/read/trace/source_follower.h \
	src/tool/read/trace/stack_values.c src/tool/read/trace/stack_values.h \
	src/tool/read/trace/summary.c src/tool/read/trace/summary.h \
	src/tool/read/trace/tracker.c src/tool/read/trace/tracker.h \
	src/tool/read/trace/unpacked_batch.c src/tool/read/trace/unpacked_batch.h \
	src/tool/read/trace/unpacker.c src/tool/read/trace/unpacker.h
libtrace_la_CFLAGS = $(AM_CFLAGS) $(ZSTD_CFLAGS)
libtrace_la_LIBADD = $(ZSTD_LIBS) -lm
