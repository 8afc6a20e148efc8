# SPDX-License-Identifier: MIT
# make lint and make format. Their tools come with: build-aux/install-packages lint

# These print paths relative to the top of the sources.
LIST_FILES = cd $(top_srcdir) && find build-aux doc include src tests -type f ! -name ltmain.sh
LIST_C = $(LIST_FILES) \( -name '*.[ch]' -o -name '*.cpp' \)
LIST_PY = $(LIST_FILES) -name '*.py'
LIST_SHELL = $(LIST_FILES) -name '*.sh'

LINTERS = lint-layers lint-format lint-python lint-shell lint-javascript lint-tidy
lint: $(LINTERS)

lint-layers:
	$(PYTHON) -B $(top_srcdir)/build-aux/check_layers.py $(top_srcdir)/src

lint-format:
	$(LIST_C) | xargs clang-format --dry-run --Werror

lint-python:
	$(LIST_PY) | xargs black --quiet --check --diff --line-length 100
	$(LIST_PY) | xargs flake8

lint-shell:
	$(LIST_SHELL) | xargs shellcheck $(SHELL_FILES) extras/lttng-callstack \
		$$(test ! -d .ci || echo .ci/*)

# Debian's eslint finds its modules only in Debian's node, unless it is told where they are.
lint-javascript:
	$(LIST_FILES) -name '*.js' | NODE_PATH=/usr/share/nodejs xargs eslint --format unix

# make lint-tidy TIDY_FILES=src/tool/cli/main.c checks one file.
TIDY_FILES = $$(find doc src tests -name '*.c' -o -name '*.cpp')
TIDY_JOBS = $$(nproc)
TIDY_FLAGS = -include $(abs_top_builddir)/config.h -I$(abs_top_builddir) -Isrc -Iinclude \
	-Idoc/examples -Itests/apps -Itests/bench -Itests/unit $(CPPFLAGS) $(LTTNG_UST_CFLAGS) \
	$(BABELTRACE_CFLAGS) $(LIBDW_CFLAGS) $(LIBXML_CFLAGS) $(LTTNG_CTL_CFLAGS) \
	-DCONFIGURED_BINDIR=\"bin\" -DCONFIGURED_LIBDIR=\"lib\" -DPAGE_DIRECTORY=\"page\"

# What the tests define when they build their programs.
TIDY_APP_FLAGS = -DSIZE=1 -DSITES=1 -DPLUGIN=\"plugin\" -DENTRY=\"entry\"
# By default the analyzer follows each function ten times as far, which takes longer than the tests.
TIDY_BUDGET = -Xclang -analyzer-config -Xclang max-nodes=22500
TIDY = xargs -r -P $(TIDY_JOBS) -I FILE clang-tidy --quiet FILE -- -fno-caret-diagnostics \
	$(TIDY_BUDGET) $(TIDY_FLAGS)

lint-tidy: $(BUILT_SOURCES)
	cd $(top_srcdir) && status=0 && files=$$(printf '%s\n' $(TIDY_FILES)); \
	echo "$$files" | grep '\.c$$' | grep -v ^tests/apps | $(TIDY) || status=1; \
	echo "$$files" | grep '^tests/apps.*\.c$$' | $(TIDY) $(TIDY_APP_FLAGS) || status=1; \
	echo "$$files" | grep '\.cpp$$' | \
		$(TIDY) $(TIDY_APP_FLAGS) -std=gnu++17 -fsized-deallocation || status=1; \
	exit $$status

format:
	$(LIST_C) | xargs clang-format -i
	$(LIST_PY) | xargs black --quiet --line-length 100

PHONY_TARGETS += lint $(LINTERS) format
EXTRA_DIST += .clang-format .clang-tidy tests/.clang-tidy .eslintrc.json .flake8 build-aux/check_layers.py
