# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libranking.la
libranking_la_SOURCES = \
	src/tool/analyse/rank/ranking.c src/tool/analyse/rank/ranking.h \
	src/tool/analyse/rank/releases.c src/tool/analyse/rank/releases.h \
	src/tool/analyse/rank/stretch_ranking.c src/tool/analyse/rank/stretch_ranking.h \
	src/tool/analyse/rank/stretches.c src/tool/analyse/rank/stretches.h
