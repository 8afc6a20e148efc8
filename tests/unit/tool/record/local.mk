# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/tool/record/held_thread.test
tests_unit_tool_record_held_thread_test_SOURCES = tests/unit/tool/record/held_thread.c
tests_unit_tool_record_held_thread_test_LDADD = libattach.la $(MODEL_LIBS) $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/record/failures.test
tests_unit_tool_record_failures_test_SOURCES = tests/unit/tool/record/failures.c
tests_unit_tool_record_failures_test_LDADD = librecord.la libplan.la $(CTF_LIBS) $(MODEL_LIBS) \
	$(UNIT_LIBS)
