# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libcaveats.la
libcaveats_la_SOURCES = \
	src/tool/analyse/caveats/caveats.c src/tool/analyse/caveats/caveats.h \
	src/tool/analyse/caveats/diagnosis.c src/tool/analyse/caveats/diagnosis.h \
	src/tool/analyse/caveats/name_caveats.c \
	src/tool/analyse/caveats/selection_caveats.c \
	src/tool/analyse/caveats/stretch_caveats.c
