noinst_LTLIBRARIES += libtime_analysis.la
libtime_analysis_la_SOURCES = \
	src/tool/analysis/time/event_cost.c src/tool/analysis/time/event_cost.h \
	src/tool/analysis/time/idle_pools.c src/tool/analysis/time/idle_pools.h \
	src/tool/analysis/time/lock_step.c src/tool/analysis/time/lock_step.h \
	src/tool/analysis/time/lock_table.c src/tool/analysis/time/lock_table.h \
	src/tool/analysis/time/profile_time.c src/tool/analysis/time/profile_time.h \
	src/tool/analysis/time/wait_accounts.c src/tool/analysis/time/wait_accounts.h
