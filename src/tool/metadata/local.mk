noinst_LTLIBRARIES += libmetadata.la
libmetadata_la_SOURCES = \
	src/tool/metadata/ctf2.c src/tool/metadata/ctf2.h \
	src/tool/metadata/field_links.c src/tool/metadata/field_links.h \
	src/tool/metadata/metadata.c src/tool/metadata/metadata.h \
	src/tool/metadata/trace_class.c src/tool/metadata/trace_class.h \
	src/tool/metadata/tsdl.c src/tool/metadata/tsdl.h \
	src/tool/metadata/tsdl_tokens.c src/tool/metadata/tsdl_tokens.h \
	src/tool/metadata/tsdl_types.c src/tool/metadata/tsdl_types.h
libmetadata_la_CFLAGS = $(AM_CFLAGS) $(JSON_C_CFLAGS)
libmetadata_la_LIBADD = $(JSON_C_LIBS)
