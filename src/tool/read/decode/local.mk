# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libdecode.la
libdecode_la_SOURCES = \
	src/tool/read/decode/binary_heap.h \
	src/tool/read/decode/decoding.c src/tool/read/decode/decoding.h \
	src/tool/read/decode/decoding_plan.c src/tool/read/decode/decoding_plan.h \
	src/tool/read/decode/direct_reader.c src/tool/read/decode/direct_reader.h \
	src/tool/read/decode/direct_following.c src/tool/read/decode/direct_streams.h \
	src/tool/read/decode/field_text.c src/tool/read/decode/field_text.h \
	src/tool/read/decode/known_events.c src/tool/read/decode/known_events.h \
	src/tool/read/decode/layout.c src/tool/read/decode/layout.h \
	src/tool/read/decode/payload_walk.c src/tool/read/decode/payload_walk.h \
	src/tool/read/decode/read_ahead.c src/tool/read/decode/read_ahead.h \
	src/tool/read/decode/source_event.c src/tool/read/decode/source_event.h \
	src/tool/read/decode/stream_cursor.c src/tool/read/decode/stream_cursor.h \
	src/tool/read/decode/time_queue.h \
	src/tool/read/decode/trace_groups.c src/tool/read/decode/trace_groups.h
libdecode_la_LIBADD = -lpthread
