noinst_LTLIBRARIES += libctf.la
libctf_la_SOURCES = \
	src/tool/ctf/crash_guard.c src/tool/ctf/crash_guard.h \
	src/tool/ctf/library_reader.c src/tool/ctf/library_reader.h \
	src/tool/ctf/library_versions.h \
	src/tool/ctf/merge.c src/tool/ctf/merge.h \
	src/tool/ctf/payload.c src/tool/ctf/payload.h \
	src/tool/ctf/plain_values.c src/tool/ctf/plain_values.h \
	src/tool/ctf/repair.c src/tool/ctf/repair.h
libctf_la_CFLAGS = $(AM_CFLAGS) $(BABELTRACE_CFLAGS)
libctf_la_LIBADD = $(BABELTRACE_LIBS)

CTF_LIBS = libctf.la libdecode.la libmetadata.la libfiles.la
