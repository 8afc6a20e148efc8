noinst_LTLIBRARIES += libmodules.la
libmodules_la_SOURCES = \
	src/inproc/modules/loaded_module.c src/inproc/modules/loaded_module.h \
	src/inproc/modules/loader_counts.c src/inproc/modules/loader_counts.h \
	src/inproc/modules/loader_list.c src/inproc/modules/loader_object.h \
	src/inproc/modules/module_find.c \
	src/inproc/modules/module_path.c src/inproc/modules/module_path.h \
	src/inproc/modules/module_permanent.c \
	src/inproc/modules/module_recheck.c src/inproc/modules/module_recheck.h
libmodules_la_CFLAGS = $(IN_PROCESS_CFLAGS)
