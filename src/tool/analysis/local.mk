noinst_LTLIBRARIES += libanalysis.la
libanalysis_la_SOURCES = \
	src/tool/analysis/caveats.c src/tool/analysis/caveats.h \
	src/tool/analysis/diagnosis.c src/tool/analysis/diagnosis.h \
	src/tool/analysis/estimates.c src/tool/analysis/estimates.h \
	src/tool/analysis/grouping.c src/tool/analysis/grouping.h \
	src/tool/analysis/growth.c src/tool/analysis/growth.h \
	src/tool/analysis/live_sums.c \
	src/tool/analysis/lost_graph.c src/tool/analysis/lost_graph.h \
	src/tool/analysis/lost_sums.c \
	src/tool/analysis/measure.c src/tool/analysis/measure.h \
	src/tool/analysis/name_caveats.c \
	src/tool/analysis/pool_caveats.c \
	src/tool/analysis/profile.c src/tool/analysis/profile.h \
	src/tool/analysis/profile_memory.c src/tool/analysis/profile_memory.h \
	src/tool/analysis/ranking.c src/tool/analysis/ranking.h \
	src/tool/analysis/releases.c src/tool/analysis/releases.h \
	src/tool/analysis/scan_caveats.c \
	src/tool/analysis/selection_caveats.c \
	src/tool/analysis/service_caveats.c \
	src/tool/analysis/stretches.c src/tool/analysis/stretches.h \
	src/tool/analysis/sums.c src/tool/analysis/sums.h \
	src/tool/analysis/time/event_cost.c src/tool/analysis/time/event_cost.h \
	src/tool/analysis/time/idle_pools.c src/tool/analysis/time/idle_pools.h \
	src/tool/analysis/time/lock_table.c src/tool/analysis/time/lock_table.h \
	src/tool/analysis/time/profile_time.c src/tool/analysis/time/profile_time.h \
	src/tool/analysis/time/time_caveats.c
libanalysis_la_LIBADD = -lm
