# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libanalysis.la
libanalysis_la_SOURCES = \
	src/tool/analyse/sums/bad_frees.c src/tool/analyse/sums/bad_frees.h \
	src/tool/analyse/sums/estimates.c src/tool/analyse/sums/estimates.h \
	src/tool/analyse/sums/grouping.c src/tool/analyse/sums/grouping.h \
	src/tool/analyse/sums/growth.c src/tool/analyse/sums/growth.h \
	src/tool/analyse/sums/growth_series.c src/tool/analyse/sums/growth_series.h \
	src/tool/analyse/sums/inheritance.c src/tool/analyse/sums/inheritance.h \
	src/tool/analyse/sums/live_sums.c \
	src/tool/analyse/sums/lost_graph.c src/tool/analyse/sums/lost_graph.h \
	src/tool/analyse/sums/lost_sums.c \
	src/tool/analyse/sums/measure.c src/tool/analyse/sums/measure.h \
	src/tool/analyse/sums/profile.c src/tool/analyse/sums/profile.h \
	src/tool/analyse/sums/profile_calls.c \
	src/tool/analyse/sums/profile_memory.c src/tool/analyse/sums/profile_memory.h \
	src/tool/analyse/sums/profile_resources.c src/tool/analyse/sums/profile_resources.h \
	src/tool/analyse/sums/ranking.c src/tool/analyse/sums/ranking.h \
	src/tool/analyse/sums/releases.c src/tool/analyse/sums/releases.h \
	src/tool/analyse/sums/stretch_ranking.c src/tool/analyse/sums/stretch_ranking.h \
	src/tool/analyse/sums/stretches.c src/tool/analyse/sums/stretches.h \
	src/tool/analyse/sums/sums.c src/tool/analyse/sums/sums.h
libanalysis_la_LIBADD = libtime_analysis.la -lm

include src/tool/analyse/sums/time/local.mk
