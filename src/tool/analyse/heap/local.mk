# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libheap_analysis.la
libheap_analysis_la_SOURCES = \
	src/tool/analyse/heap/attach_caveats.c \
	src/tool/analyse/heap/bad_frees.c src/tool/analyse/heap/bad_frees.h \
	src/tool/analyse/heap/descriptor_caveats.c \
	src/tool/analyse/heap/estimates.c src/tool/analyse/heap/estimates.h \
	src/tool/analyse/heap/growth.c src/tool/analyse/heap/growth.h \
	src/tool/analyse/heap/growth_series.c src/tool/analyse/heap/growth_series.h \
	src/tool/analyse/heap/heap_analyser.c src/tool/analyse/heap/heap_analyser.h \
	src/tool/analyse/heap/heap_events.c \
	src/tool/analyse/heap/heap_measures.c \
	src/tool/analyse/heap/heap_parts.h \
	src/tool/analyse/heap/heap_summary.c \
	src/tool/analyse/heap/inheritance.c src/tool/analyse/heap/inheritance.h \
	src/tool/analyse/heap/leak_sums.c \
	src/tool/analyse/heap/live_sums.c \
	src/tool/analyse/heap/plain_calls.c \
	src/tool/analyse/heap/pool_caveats.c \
	src/tool/analyse/heap/resources.c \
	src/tool/analyse/heap/service_caveats.c \
	src/tool/analyse/heap/wrapper_caveats.c
