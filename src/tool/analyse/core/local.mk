# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libanalysis_core.la
libanalysis_core_la_SOURCES = \
	src/tool/analyse/core/analyser.h \
	src/tool/analyse/core/caveat.c src/tool/analyse/core/caveat.h \
	src/tool/analyse/core/grouping.c src/tool/analyse/core/grouping.h \
	src/tool/analyse/core/measure.c src/tool/analyse/core/measure.h \
	src/tool/analyse/core/measure_table.h \
	src/tool/analyse/core/profile.c src/tool/analyse/core/profile.h \
	src/tool/analyse/core/sums.c src/tool/analyse/core/sums.h
