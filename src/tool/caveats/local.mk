noinst_LTLIBRARIES += libcaveats.la
libcaveats_la_SOURCES = \
	src/tool/caveats/caveats.c src/tool/caveats/caveats.h \
	src/tool/caveats/descriptor_caveats.c \
	src/tool/caveats/diagnosis.c src/tool/caveats/diagnosis.h \
	src/tool/caveats/name_caveats.c \
	src/tool/caveats/pool_caveats.c \
	src/tool/caveats/scan_caveats.c \
	src/tool/caveats/selection_caveats.c \
	src/tool/caveats/service_caveats.c \
	src/tool/caveats/stretch_caveats.c \
	src/tool/caveats/time_caveats.c \
	src/tool/caveats/total_caveats.c \
	src/tool/caveats/wrapper_caveats.c
