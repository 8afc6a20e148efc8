# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libtime_analysis.la
libtime_analysis_la_SOURCES = \
	src/tool/analyse/sums/time/event_cost.c src/tool/analyse/sums/time/event_cost.h \
	src/tool/analyse/sums/time/idle_pools.c src/tool/analyse/sums/time/idle_pools.h \
	src/tool/analyse/sums/time/lock_step.c src/tool/analyse/sums/time/lock_step.h \
	src/tool/analyse/sums/time/lock_table.c src/tool/analyse/sums/time/lock_table.h \
	src/tool/analyse/sums/time/profile_time.c src/tool/analyse/sums/time/profile_time.h \
	src/tool/analyse/sums/time/wait_accounts.c src/tool/analyse/sums/time/wait_accounts.h
