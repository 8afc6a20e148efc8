noinst_LTLIBRARIES += libtrace.la
libtrace_la_SOURCES = \
	src/tool/trace/lookahead.c src/tool/trace/lookahead.h \
	src/tool/trace/packed_chunk.c src/tool/trace/packed_chunk.h \
	src/tool/trace/perf_maps.c src/tool/trace/perf_maps.h \
	src/tool/trace/reader.c src/tool/trace/reader.h \
	src/tool/trace/recent_threads.h \
	src/tool/trace/samples.c src/tool/trace/samples.h \
	src/tool/trace/source.c src/tool/trace/source.h \
	src/tool/trace/stack_values.c src/tool/trace/stack_values.h \
	src/tool/trace/summary.c src/tool/trace/summary.h \
	src/tool/trace/tracker.c src/tool/trace/tracker.h \
	src/tool/trace/unpacker.c src/tool/trace/unpacker.h
libtrace_la_LIBADD = -lm
