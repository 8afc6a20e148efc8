# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libformat.la
libformat_la_SOURCES = \
	src/common/format/arm_runtime.h \
	src/common/format/context_name.c src/common/format/context_name.h \
	src/common/format/counters_text.h \
	src/common/format/decode.c src/common/format/decode.h \
	src/common/format/encode.c src/common/format/encode.h \
	src/common/format/encode_x86.c src/common/format/encode_x86.h \
	src/common/format/name_escape.c src/common/format/name_escape.h \
	src/common/format/process_events.h \
	src/common/format/stack_text.h \
	src/common/format/tracer_library.h
libformat_la_CFLAGS = $(IN_PROCESS_CFLAGS)
