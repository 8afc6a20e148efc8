# SPDX-License-Identifier: MIT
# This names its source, since libprovider.la would bring in lttng-ust and its threads.
UNIT_TESTS += tests/unit/provider/pending.test
tests_unit_provider_pending_test_SOURCES = tests/unit/provider/pending.c \
	src/provider/pending.c
tests_unit_provider_pending_test_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
tests_unit_provider_pending_test_LDADD = $(UNIT_LIBS)
