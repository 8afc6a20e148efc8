# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/tool/base/util/shell.test
tests_unit_tool_base_util_shell_test_SOURCES = tests/unit/tool/base/util/shell.c
tests_unit_tool_base_util_shell_test_LDADD = libsystem.la libutil.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/base/util/size.test
tests_unit_tool_base_util_size_test_SOURCES = tests/unit/tool/base/util/size.c
tests_unit_tool_base_util_size_test_LDADD = libutil.la $(UNIT_LIBS)
