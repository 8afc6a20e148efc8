noinst_LTLIBRARIES += libanalysis.la
libanalysis_la_SOURCES = \
	src/tool/analysis/bad_frees.c src/tool/analysis/bad_frees.h \
	src/tool/analysis/estimates.c src/tool/analysis/estimates.h \
	src/tool/analysis/grouping.c src/tool/analysis/grouping.h \
	src/tool/analysis/growth.c src/tool/analysis/growth.h \
	src/tool/analysis/growth_series.c src/tool/analysis/growth_series.h \
	src/tool/analysis/inheritance.c src/tool/analysis/inheritance.h \
	src/tool/analysis/live_sums.c \
	src/tool/analysis/lost_graph.c src/tool/analysis/lost_graph.h \
	src/tool/analysis/lost_sums.c \
	src/tool/analysis/measure.c src/tool/analysis/measure.h \
	src/tool/analysis/profile.c src/tool/analysis/profile.h \
	src/tool/analysis/profile_calls.c \
	src/tool/analysis/profile_memory.c src/tool/analysis/profile_memory.h \
	src/tool/analysis/profile_resources.c src/tool/analysis/profile_resources.h \
	src/tool/analysis/ranking.c src/tool/analysis/ranking.h \
	src/tool/analysis/releases.c src/tool/analysis/releases.h \
	src/tool/analysis/stretch_ranking.c src/tool/analysis/stretch_ranking.h \
	src/tool/analysis/stretches.c src/tool/analysis/stretches.h \
	src/tool/analysis/sums.c src/tool/analysis/sums.h
libanalysis_la_LIBADD = libtime_analysis.la -lm

include src/tool/analysis/time/local.mk
