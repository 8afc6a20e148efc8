# SPDX-License-Identifier: MIT
# Ubuntu 24.04 and Fedora: lttng-ust, our libraries and the tests' programs are all built with the
# flags that those systems have by default.
# shellcheck shell=bash disable=SC2034
root_name=hardened
hardening='-mtls-dialect=gnu2 -fcf-protection -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3'
more_packages=(binutils-gold dpkg-dev libnuma-dev)
configure_flags=(CFLAGS="-g -O2 $hardening")

# Over the packaged files, so that everything else finds it as before.
rebuild_lttng_ust() {
	autoreconf --install --force
	./configure --prefix=/usr --libdir=/usr/lib/x86_64-linux-gnu --localstatedir=/var \
		--disable-{dependency-tracking,man-pages,static} CFLAGS="-g -O2 $hardening"
	make_quietly -C src install
}

prepare() {
	with_source trixie ust rebuild_lttng_ust
}

enter() {
	export CALLSTACK_TEST_CFLAGS=$hardening
}
