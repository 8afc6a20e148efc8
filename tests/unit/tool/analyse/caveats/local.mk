# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/tool/analyse/caveats/verdict.test
tests_unit_tool_analyse_caveats_verdict_test_SOURCES = tests/unit/tool/analyse/caveats/verdict.c
tests_unit_tool_analyse_caveats_verdict_test_LDADD = libcaveats.la libanalysis.la libselect.la \
	$(MODEL_LIBS) $(UNIT_LIBS)
