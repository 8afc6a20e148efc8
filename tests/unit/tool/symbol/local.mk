# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/tool/symbol/ranges.test
tests_unit_tool_symbol_ranges_test_SOURCES = tests/unit/tool/symbol/ranges.c
tests_unit_tool_symbol_ranges_test_LDADD = libsymbol.la $(MODEL_LIBS) $(UNIT_LIBS)
