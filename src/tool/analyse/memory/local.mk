# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libmemory_analysis.la
libmemory_analysis_la_SOURCES = \
	src/tool/analyse/memory/lost_graph.c src/tool/analyse/memory/lost_graph.h \
	src/tool/analyse/memory/lost_sums.c \
	src/tool/analyse/memory/mapping_analyser.c \
	src/tool/analyse/memory/scan_analyser.c src/tool/analyse/memory/scan_analyser.h
