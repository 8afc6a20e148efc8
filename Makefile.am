# SPDX-License-Identifier: MIT
ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -include config.h -I$(top_srcdir)/src -I$(top_srcdir)/include
AM_CFLAGS = -std=gnu11 -fvisibility=hidden $(WARN_CFLAGS)

SHELL_FILES = bootstrap quickstart build-aux/in-platform build-aux/install-packages \
	build-aux/make-sysroot build-aux/platforms/init build-aux/platforms/make-machine-root \
	build-aux/platforms/run-in-machine build-aux/platforms/step

# Each directory's local.mk adds to these.
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
noinst_HEADERS =
bin_PROGRAMS =
EXTRA_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = $(SHELL_FILES) LICENSE build-aux/packages build-aux/platforms
PHONY_TARGETS =
BENCH_TARGETS =
UNIT_TESTS =

include src/common/local.mk
include src/stack/local.mk
include src/provider/local.mk
if BUILD_RECORDER
include src/protocol/local.mk
include src/recorder/local.mk
endif
if BUILD_TOOL
include src/tool/local.mk
endif
include tests/local.mk
include tests/safety.mk
include doc/local.mk
include extras/local.mk
include debian/local.mk
include build-aux/lint.mk

uninstall-hook:
	rmdir "$(DESTDIR)$(examplesdir)" "$(DESTDIR)$(docdir)" "$(DESTDIR)$(pkglibdir)" 2>/dev/null || :

dist-hook:
	chmod -R u+w $(distdir)
	find $(distdir) \( -name __pycache__ -o -name .pytest_cache \) -prune -exec rm -rf {} +

bench: all
	@for target in $(BENCH_TARGETS); do $(MAKE) --no-print-directory $$target || exit; done

.PHONY: bench $(PHONY_TARGETS)
