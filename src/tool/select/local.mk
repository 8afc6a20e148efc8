noinst_LTLIBRARIES += libselect.la
libselect_la_SOURCES = \
	src/tool/select/function_patterns.c src/tool/select/function_patterns.h \
	src/tool/select/ownership.c src/tool/select/ownership.h \
	src/tool/select/runtime_names.c src/tool/select/runtime_names.h \
	src/tool/select/selection.c src/tool/select/selection.h \
	src/tool/select/suppressions.c src/tool/select/suppressions.h
