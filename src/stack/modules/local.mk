# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libmodules.la
libmodules_la_SOURCES = \
	src/stack/modules/loaded_module.c src/stack/modules/loaded_module.h \
	src/stack/modules/loader_counts.c src/stack/modules/loader_counts.h \
	src/stack/modules/loader_list.c src/stack/modules/loader_object.h \
	src/stack/modules/module_find.c \
	src/stack/modules/module_path.c src/stack/modules/module_path.h \
	src/stack/modules/module_permanent.c \
	src/stack/modules/module_recheck.c src/stack/modules/module_recheck.h
libmodules_la_CFLAGS = $(IN_PROCESS_CFLAGS)
