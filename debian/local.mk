# SPDX-License-Identifier: MIT
# Builds the packages from a release tarball, into deb/.
deb: dist
	rm -rf deb && mkdir deb && tar -xf $(distdir).tar.gz -C deb
	test "$$(dpkg-parsechangelog -l deb/$(distdir)/debian/changelog -S Version)" = $(VERSION) || \
		{ echo "debian/changelog has no entry for $(VERSION)." >&2; exit 1; }
	cd deb/$(distdir) && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage --build=binary --no-sign
	rm -rf deb/$(distdir)

distclean-local:
	rm -rf deb

PHONY_TARGETS += deb
EXTRA_DIST += debian/changelog debian/control debian/copyright debian/not-installed debian/rules \
	debian/source/format $(wildcard $(srcdir)/debian/*.install $(srcdir)/debian/*-overrides)
