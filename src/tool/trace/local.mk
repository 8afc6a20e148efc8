noinst_LTLIBRARIES += libtrace.la
libtrace_la_SOURCES = \
	src/tool/trace/call_decoder.c src/tool/trace/call_decoder.h \
	src/tool/trace/echoes.c src/tool/trace/echoes.h \
	src/tool/trace/format2_batch.c src/tool/trace/format2_batch.h \
	src/tool/trace/lookahead.c src/tool/trace/lookahead.h \
	src/tool/trace/packed_layouts.c src/tool/trace/packed_layouts.h \
	src/tool/trace/packed_sequence.c src/tool/trace/packed_sequence.h \
	src/tool/trace/perf_maps.c src/tool/trace/perf_maps.h \
	src/tool/trace/reader.c src/tool/trace/reader.h \
	src/tool/trace/recent_threads.h \
	src/tool/trace/run_merge.c src/tool/trace/run_merge.h \
	src/tool/trace/samples.c src/tool/trace/samples.h \
	src/tool/trace/source.c src/tool/trace/source.h \
	src/tool/trace/stack_values.c src/tool/trace/stack_values.h \
	src/tool/trace/summary.c src/tool/trace/summary.h \
	src/tool/trace/tracker.c src/tool/trace/tracker.h \
	src/tool/trace/unpacked_batch.c src/tool/trace/unpacked_batch.h \
	src/tool/trace/unpacker.c src/tool/trace/unpacker.h
libtrace_la_CFLAGS = $(AM_CFLAGS) $(ZSTD_CFLAGS)
libtrace_la_LIBADD = $(ZSTD_LIBS) -lm
