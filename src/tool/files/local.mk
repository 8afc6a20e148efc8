noinst_LTLIBRARIES += libfiles.la
libfiles_la_SOURCES = \
	src/tool/files/folders.c src/tool/files/folders.h \
	src/tool/files/metadata_text.c src/tool/files/metadata_text.h \
	src/tool/files/pack_file.h src/tool/files/pack_reading.c src/tool/files/pack_writing.c \
	src/tool/files/packets.c src/tool/files/packets.h \
	src/tool/files/streams.c src/tool/files/streams.h \
	src/tool/files/trace_files.h \
	src/tool/files/trace_marks.c src/tool/files/trace_marks.h
libfiles_la_CFLAGS = $(AM_CFLAGS) $(LIBARCHIVE_CFLAGS) $(ZSTD_CFLAGS)
libfiles_la_LIBADD = $(LIBARCHIVE_LIBS) $(ZSTD_LIBS)
