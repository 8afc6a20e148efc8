noinst_LTLIBRARIES += librebind.la
librebind_la_SOURCES = \
	src/inproc/rebind/branch_guard.c src/inproc/rebind/branch_guard.h \
	src/inproc/rebind/dynamic_module.c src/inproc/rebind/dynamic_module.h \
	src/inproc/rebind/known_modules.c src/inproc/rebind/known_modules.h \
	src/inproc/rebind/rebind.c src/inproc/rebind/rebind.h
librebind_la_CFLAGS = $(IN_PROCESS_CFLAGS)
