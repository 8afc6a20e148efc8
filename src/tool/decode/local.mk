noinst_LTLIBRARIES += libdecode.la
libdecode_la_SOURCES = \
	src/tool/decode/decoding.c src/tool/decode/decoding.h \
	src/tool/decode/decoding_plan.c src/tool/decode/decoding_plan.h \
	src/tool/decode/direct_reader.c src/tool/decode/direct_reader.h \
	src/tool/decode/field_text.c src/tool/decode/field_text.h \
	src/tool/decode/known_events.c src/tool/decode/known_events.h \
	src/tool/decode/layout.c src/tool/decode/layout.h \
	src/tool/decode/payload_walk.c src/tool/decode/payload_walk.h \
	src/tool/decode/read_ahead.c src/tool/decode/read_ahead.h \
	src/tool/decode/source_event.c src/tool/decode/source_event.h \
	src/tool/decode/stream_cursor.c src/tool/decode/stream_cursor.h \
	src/tool/decode/time_queue.h \
	src/tool/decode/trace_groups.c src/tool/decode/trace_groups.h
libdecode_la_LIBADD = -lpthread
