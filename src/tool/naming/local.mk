noinst_LTLIBRARIES += libnaming.la
libnaming_la_SOURCES = src/tool/naming/trace_namer.c src/tool/naming/trace_namer.h
