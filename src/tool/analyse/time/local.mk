# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libtime_analysis.la
libtime_analysis_la_SOURCES = \
	src/tool/analyse/time/cpu_analyser.c \
	src/tool/analyse/time/event_cost.c src/tool/analyse/time/event_cost.h \
	src/tool/analyse/time/function_analyser.c src/tool/analyse/time/function_analyser.h \
	src/tool/analyse/time/idle_pools.c src/tool/analyse/time/idle_pools.h \
	src/tool/analyse/time/lock_analyser.c \
	src/tool/analyse/time/lock_step.c src/tool/analyse/time/lock_step.h \
	src/tool/analyse/time/lock_table.c src/tool/analyse/time/lock_table.h \
	src/tool/analyse/time/realtime_analyser.c src/tool/analyse/time/realtime_analyser.h \
	src/tool/analyse/time/realtime_measures.c \
	src/tool/analyse/time/wait_analyser.c src/tool/analyse/time/wait_analyser.h \
	src/tool/analyse/time/wait_measure.c
