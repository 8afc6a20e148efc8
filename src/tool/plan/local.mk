noinst_LTLIBRARIES += libplan.la
libplan_la_SOURCES = \
	src/tool/plan/environment.c src/tool/plan/environment.h \
	src/tool/plan/event_rules.c src/tool/plan/event_rules.h \
	src/tool/plan/filter_fields.c src/tool/plan/filter_fields.h \
	src/tool/plan/plan.c src/tool/plan/plan.h \
	src/tool/plan/request.h \
	src/tool/plan/script.c src/tool/plan/script.h \
	src/tool/plan/stack_filter.c src/tool/plan/stack_filter.h
