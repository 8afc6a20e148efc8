# SPDX-License-Identifier: MIT
UNIT_LIBS = libunit.la $(CHECK_LIBS)

EXTRA_DIST += tests/unit/seeded.h

include tests/unit/common/local.mk
include tests/unit/stack/local.mk
include tests/unit/provider/local.mk
include tests/fuzz/provider.mk
include tests/bench/local.mk
include tests/real/local.mk
include tests/soak/local.mk
if BUILD_RECORDER
include tests/unit/recorder/local.mk
endif
if BUILD_TOOL
include tests/unit/tool/local.mk
include tests/fuzz/tool.mk
endif

if HAVE_CHECK
check_LTLIBRARIES = libunit.la
libunit_la_SOURCES = tests/unit/main.c tests/unit/unit.h
check_PROGRAMS = $(UNIT_TESTS)

check-unit: $(UNIT_TESTS)
	@for suite in $(UNIT_TESTS); do DEBUGINFOD_URLS= $(TEST_RUNNER) ./$$suite || exit; done
else
check-unit:
	@echo "Check is missing. Install the package check, and run configure again." >&2; exit 1
endif

PYTEST = cd "$(abs_top_srcdir)/tests" && CALLSTACK_BUILD_DIR="$(abs_top_builddir)" \
	$(PYTHON) -B -m pytest -p no:cacheprovider $(PYTEST_FLAGS)

# E2E_TESTS are directories, files or single tests, relative to tests/.
E2E_TESTS = e2e
E2E_JOBS = 2
check-e2e: all
	$(PYTEST) -n $(E2E_JOBS) $(E2E_TESTS)

# Installs from the tarball, a clone and the packages. Needs: build-aux/install-packages deb
check-install:
	$(PYTEST) install

# The same tests, with each trace that they leave read both directly and with libbabeltrace2.
check-readers:
	$(MAKE) check-e2e PYTEST_FLAGS="-p support.readers $(PYTEST_FLAGS)"

# The systems of doc/platforms.md. Needs root, and: install-packages platforms
PLATFORMS = oldest hardened newest container realtime kernel arm64 armhf
check-platforms:
	@failed=; for platform in $(PLATFORMS); do \
		echo "Platform $$platform"; \
		E2E_TESTS='$(filter-out e2e,$(E2E_TESTS))' E2E_JOBS='$(E2E_JOBS)' \
			PYTEST_FLAGS="$(PYTEST_FLAGS)" $(abs_top_srcdir)/build-aux/in-platform $$platform || \
			failed="$$failed $$platform"; \
	done; \
	test -z "$$failed" || { echo "These platforms failed:$$failed" >&2; exit 1; }

check-newest:
	$(MAKE) check-platforms PLATFORMS=newest

check-local:
	$(MAKE) check-unit
	$(MAKE) check-e2e

PHONY_TARGETS += check-unit check-e2e check-install check-newest check-platforms check-readers
EXTRA_DIST += tests/apps tests/conftest.py tests/e2e tests/install tests/platforms \
	tests/pytest.ini tests/support
