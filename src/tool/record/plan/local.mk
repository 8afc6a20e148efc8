# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libplan.la
libplan_la_SOURCES = \
	src/tool/record/plan/environment.c src/tool/record/plan/environment.h \
	src/tool/record/plan/event_rules.c src/tool/record/plan/event_rules.h \
	src/tool/record/plan/event_sources.c src/tool/record/plan/event_sources.h \
	src/tool/record/plan/filter_fields.c src/tool/record/plan/filter_fields.h \
	src/tool/record/plan/plan.c src/tool/record/plan/plan.h \
	src/tool/record/plan/request.c src/tool/record/plan/request.h \
	src/tool/record/plan/script.c src/tool/record/plan/script.h \
	src/tool/record/plan/stack_filter.c src/tool/record/plan/stack_filter.h
