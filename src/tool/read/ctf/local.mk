# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libctf.la
libctf_la_SOURCES = \
	src/tool/read/ctf/crash_guard.c src/tool/read/ctf/crash_guard.h \
	src/tool/read/ctf/library_reader.c src/tool/read/ctf/library_reader.h \
	src/tool/read/ctf/library_versions.h \
	src/tool/read/ctf/merge.c src/tool/read/ctf/merge.h \
	src/tool/read/ctf/payload.c src/tool/read/ctf/payload.h \
	src/tool/read/ctf/plain_values.c src/tool/read/ctf/plain_values.h \
	src/tool/read/ctf/repair.c src/tool/read/ctf/repair.h
libctf_la_CFLAGS = $(AM_CFLAGS) $(BABELTRACE_CFLAGS)
libctf_la_LIBADD = $(BABELTRACE_LIBS)

CTF_LIBS = libctf.la libdecode.la libmetadata.la libfiles.la
