# SPDX-License-Identifier: MIT
# Real programs and servers under record. Needs: build-aux/install-packages real
REAL_TESTS = real
check-real: all
	$(PYTEST) $(REAL_TESTS)

PHONY_TARGETS += check-real
EXTRA_DIST += tests/real
