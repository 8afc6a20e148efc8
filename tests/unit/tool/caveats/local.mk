UNIT_TESTS += tests/unit/tool/caveats/verdict.test
tests_unit_tool_caveats_verdict_test_SOURCES = tests/unit/tool/caveats/verdict.c
tests_unit_tool_caveats_verdict_test_LDADD = libcaveats.la libanalysis.la libselect.la \
	$(MODEL_LIBS) $(UNIT_LIBS)
