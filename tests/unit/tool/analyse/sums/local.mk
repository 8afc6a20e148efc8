# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/tool/analyse/sums/sums.test
tests_unit_tool_analyse_sums_sums_test_SOURCES = tests/unit/tool/analyse/sums/sums.c
tests_unit_tool_analyse_sums_sums_test_LDADD = libanalysis.la libselect.la $(MODEL_LIBS) $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/analyse/sums/growth.test
tests_unit_tool_analyse_sums_growth_test_SOURCES = tests/unit/tool/analyse/sums/growth.c
tests_unit_tool_analyse_sums_growth_test_LDADD = libanalysis.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/analyse/sums/growth_heaps.test
tests_unit_tool_analyse_sums_growth_heaps_test_SOURCES = tests/unit/tool/analyse/sums/growth_heaps.c
tests_unit_tool_analyse_sums_growth_heaps_test_LDADD = libanalysis.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/analyse/sums/plain_calls.test
tests_unit_tool_analyse_sums_plain_calls_test_SOURCES = tests/unit/tool/analyse/sums/plain_calls.c
tests_unit_tool_analyse_sums_plain_calls_test_LDADD = libanalysis.la libselect.la $(MODEL_LIBS) \
	$(UNIT_LIBS)
