# SPDX-License-Identifier: MIT
if NATIVE_WALKER
if !ARM_WALKER
UNIT_TESTS += tests/unit/recorder/scan/registers.test
tests_unit_recorder_scan_registers_test_SOURCES = tests/unit/recorder/scan/registers.c \
	src/recorder/scan/registers.c
tests_unit_recorder_scan_registers_test_LDADD = $(UNIT_LIBS)
endif
endif
