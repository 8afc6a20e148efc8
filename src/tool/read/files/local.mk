# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libfiles.la
libfiles_la_SOURCES = \
	src/tool/read/files/directories.c src/tool/read/files/directories.h \
	src/tool/read/files/metadata_text.c src/tool/read/files/metadata_text.h \
	src/tool/read/files/pack_file.h src/tool/read/files/pack_reading.c src/tool/read/files/pack_writing.c \
	src/tool/read/files/packets.c src/tool/read/files/packets.h \
	src/tool/read/files/streams.c src/tool/read/files/streams.h \
	src/tool/read/files/trace_files.h \
	src/tool/read/files/trace_status.c src/tool/read/files/trace_status.h
libfiles_la_CFLAGS = $(AM_CFLAGS) $(LIBARCHIVE_CFLAGS) $(ZSTD_CFLAGS)
libfiles_la_LIBADD = $(LIBARCHIVE_LIBS) $(ZSTD_LIBS)
