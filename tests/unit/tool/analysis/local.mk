UNIT_TESTS += tests/unit/tool/analysis/sums.test
tests_unit_tool_analysis_sums_test_SOURCES = tests/unit/tool/analysis/sums.c
tests_unit_tool_analysis_sums_test_LDADD = libanalysis.la libselect.la $(MODEL_LIBS) $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/analysis/growth.test
tests_unit_tool_analysis_growth_test_SOURCES = tests/unit/tool/analysis/growth.c
tests_unit_tool_analysis_growth_test_LDADD = libanalysis.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/analysis/growth_heaps.test
tests_unit_tool_analysis_growth_heaps_test_SOURCES = tests/unit/tool/analysis/growth_heaps.c
tests_unit_tool_analysis_growth_heaps_test_LDADD = libanalysis.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/analysis/plain_calls.test
tests_unit_tool_analysis_plain_calls_test_SOURCES = tests/unit/tool/analysis/plain_calls.c
tests_unit_tool_analysis_plain_calls_test_LDADD = libanalysis.la libselect.la $(MODEL_LIBS) \
	$(UNIT_LIBS)
