noinst_LTLIBRARIES += libmodel.la
libmodel_la_SOURCES = \
	src/model/address_space.c src/model/address_space.h \
	src/model/call_tree.c src/model/call_tree.h \
	src/model/caveats.c src/model/caveats.h \
	src/model/event.h \
	src/model/heap.c src/model/heap.h \
	src/model/ledger.c src/model/ledger.h \
	src/model/measure.c src/model/measure.h \
	src/model/module.c src/model/module.h \
	src/model/module_map.c src/model/module_map.h \
	src/model/moment.c src/model/moment.h \
	src/model/ownership.c src/model/ownership.h \
	src/model/process.c src/model/process.h \
	src/model/profile.c src/model/profile.h \
	src/model/profile_memory.c src/model/profile_memory.h \
	src/model/profile_time.c src/model/profile_time.h \
	src/model/ranking.c src/model/ranking.h \
	src/model/recording.h \
	src/model/selection.c src/model/selection.h \
	src/model/short_name.c src/model/short_name.h \
	src/model/stack_table.c src/model/stack_table.h \
	src/model/suppressions.c src/model/suppressions.h \
	src/model/trace_health.h
