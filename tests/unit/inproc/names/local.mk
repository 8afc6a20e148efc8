UNIT_TESTS += tests/unit/inproc/names/labels.test
tests_unit_inproc_names_labels_test_SOURCES = tests/unit/inproc/names/labels.c
tests_unit_inproc_names_labels_test_LDADD = libnames.la $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/inproc/names/symbol_table.test
tests_unit_inproc_names_symbol_table_test_SOURCES = tests/unit/inproc/names/symbol_table.c
tests_unit_inproc_names_symbol_table_test_LDADD = libnames.la $(UNWIND_UNIT_LIBS)
