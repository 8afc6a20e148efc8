# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libselect.la
libselect_la_SOURCES = \
	src/tool/analyse/select/field_tests.c src/tool/analyse/select/field_tests.h \
	src/tool/analyse/select/folding.c src/tool/analyse/select/folding.h \
	src/tool/analyse/select/function_patterns.c src/tool/analyse/select/function_patterns.h \
	src/tool/analyse/select/interpreter.c src/tool/analyse/select/interpreter.h \
	src/tool/analyse/select/ownership.c src/tool/analyse/select/ownership.h \
	src/tool/analyse/select/ros2_callbacks.c src/tool/analyse/select/ros2_callbacks.h \
	src/tool/analyse/select/runtime_names.c src/tool/analyse/select/runtime_names.h \
	src/tool/analyse/select/selection.c src/tool/analyse/select/selection.h \
	src/tool/analyse/select/selector.c src/tool/analyse/select/selector.h \
	src/tool/analyse/select/stretch_tracker.c src/tool/analyse/select/stretch_tracker.h \
	src/tool/analyse/select/suppressions.c src/tool/analyse/select/suppressions.h
