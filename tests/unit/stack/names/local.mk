# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/stack/names/labels.test
tests_unit_stack_names_labels_test_SOURCES = tests/unit/stack/names/labels.c
tests_unit_stack_names_labels_test_LDADD = libnames.la $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/stack/names/symbol_table.test
tests_unit_stack_names_symbol_table_test_SOURCES = tests/unit/stack/names/symbol_table.c
tests_unit_stack_names_symbol_table_test_LDADD = libnames.la $(UNWIND_UNIT_LIBS)
