# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libmodel.la
libmodel_la_SOURCES = \
	src/tool/model/address_space.c src/tool/model/address_space.h \
	src/tool/model/block_table.c src/tool/model/block_table.h \
	src/tool/model/call_queue.c src/tool/model/call_queue.h \
	src/tool/model/call_tree.c src/tool/model/call_tree.h \
	src/tool/model/event.h \
	src/tool/model/field.c src/tool/model/field.h \
	src/tool/model/heap.c src/tool/model/heap.h \
	src/tool/model/ledger.c src/tool/model/ledger.h \
	src/tool/model/module.c src/tool/model/module.h \
	src/tool/model/module_map.c src/tool/model/module_map.h \
	src/tool/model/moment.c src/tool/model/moment.h \
	src/tool/model/process.c src/tool/model/process.h \
	src/tool/model/process_reader.h \
	src/tool/model/trace_info.h \
	src/tool/model/short_name.c src/tool/model/short_name.h \
	src/tool/model/stack_table.c src/tool/model/stack_table.h \
	src/tool/model/trace_health.c src/tool/model/trace_health.h
