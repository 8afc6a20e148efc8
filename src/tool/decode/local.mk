noinst_LTLIBRARIES += libdecode.la
libdecode_la_SOURCES = \
	src/tool/decode/known_events.c src/tool/decode/known_events.h \
	src/tool/decode/layout.c src/tool/decode/layout.h \
	src/tool/decode/source_event.c src/tool/decode/source_event.h
