# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/tool/read/trace/stack_values.test
tests_unit_tool_read_trace_stack_values_test_SOURCES = tests/unit/tool/read/trace/stack_values.c
tests_unit_tool_read_trace_stack_values_test_LDADD = libtrace.la $(MODEL_LIBS) $(UNIT_LIBS)
