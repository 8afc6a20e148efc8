# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/tool/record/packer/round_trip.test
tests_unit_tool_record_packer_round_trip_test_SOURCES = tests/unit/tool/record/packer/round_trip.c
tests_unit_tool_record_packer_round_trip_test_LDADD = libpacker.la libtrace.la $(MODEL_LIBS) $(UNIT_LIBS)
