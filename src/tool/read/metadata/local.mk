# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libmetadata.la
libmetadata_la_SOURCES = \
	src/tool/read/metadata/ctf2.c src/tool/read/metadata/ctf2.h \
	src/tool/read/metadata/field_links.c src/tool/read/metadata/field_links.h \
	src/tool/read/metadata/metadata.c src/tool/read/metadata/metadata.h \
	src/tool/read/metadata/trace_class.c src/tool/read/metadata/trace_class.h \
	src/tool/read/metadata/tsdl.c src/tool/read/metadata/tsdl.h \
	src/tool/read/metadata/tsdl_tokens.c src/tool/read/metadata/tsdl_tokens.h \
	src/tool/read/metadata/tsdl_types.c src/tool/read/metadata/tsdl_types.h
libmetadata_la_CFLAGS = $(AM_CFLAGS) $(JSON_C_CFLAGS)
libmetadata_la_LIBADD = $(JSON_C_LIBS)
