# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/tool/analyse/heap/sums.test
tests_unit_tool_analyse_heap_sums_test_SOURCES = tests/unit/tool/analyse/heap/sums.c
tests_unit_tool_analyse_heap_sums_test_LDADD = libanalysis.la libselect.la $(MODEL_LIBS) $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/analyse/heap/growth.test
tests_unit_tool_analyse_heap_growth_test_SOURCES = tests/unit/tool/analyse/heap/growth.c
tests_unit_tool_analyse_heap_growth_test_LDADD = libanalysis.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/analyse/heap/growth_heaps.test
tests_unit_tool_analyse_heap_growth_heaps_test_SOURCES = tests/unit/tool/analyse/heap/growth_heaps.c
tests_unit_tool_analyse_heap_growth_heaps_test_LDADD = libanalysis.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/analyse/heap/plain_calls.test
tests_unit_tool_analyse_heap_plain_calls_test_SOURCES = tests/unit/tool/analyse/heap/plain_calls.c
tests_unit_tool_analyse_heap_plain_calls_test_LDADD = libanalysis.la libselect.la $(MODEL_LIBS) \
	$(UNIT_LIBS)
