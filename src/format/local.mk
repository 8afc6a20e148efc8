noinst_LTLIBRARIES += libformat.la
libformat_la_CFLAGS = $(IN_PROCESS_CFLAGS)
libformat_la_SOURCES = \
	src/format/context_name.c src/format/context_name.h \
	src/format/decode.c src/format/decode.h \
	src/format/encode.c src/format/encode.h \
	src/format/encode_x86.c src/format/encode_x86.h \
	src/format/escape.c src/format/escape.h \
	src/format/stack_text.h src/format/trace_files.h
