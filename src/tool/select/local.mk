noinst_LTLIBRARIES += libselect.la
libselect_la_SOURCES = \
	src/tool/select/field_tests.c src/tool/select/field_tests.h \
	src/tool/select/folding.c src/tool/select/folding.h \
	src/tool/select/function_patterns.c src/tool/select/function_patterns.h \
	src/tool/select/interpreter.c src/tool/select/interpreter.h \
	src/tool/select/ownership.c src/tool/select/ownership.h \
	src/tool/select/ros2_callbacks.c src/tool/select/ros2_callbacks.h \
	src/tool/select/runtime_names.c src/tool/select/runtime_names.h \
	src/tool/select/selection.c src/tool/select/selection.h \
	src/tool/select/selector.c src/tool/select/selector.h \
	src/tool/select/stretch_tracker.c src/tool/select/stretch_tracker.h \
	src/tool/select/suppressions.c src/tool/select/suppressions.h
