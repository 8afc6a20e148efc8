# SPDX-License-Identifier: MIT
# Signals, threads, forks, dlclose and session churn together, with every event's stack checked.
SOAK_SECONDS = 600

soak: all
	CALLSTACK_BUILD_DIR="$(abs_top_builddir)" SOAK_SECONDS=$(SOAK_SECONDS) $(PYTHON) -B -m pytest \
		-p no:cacheprovider --quiet --capture=no "$(abs_top_srcdir)/tests/soak"

PHONY_TARGETS += soak
EXTRA_DIST += tests/soak
