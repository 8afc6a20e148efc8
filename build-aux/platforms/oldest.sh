# Ubuntu 22.04 and RHEL 9: a glibc without _dl_find_object, and LTTng 2.13 built on it.
# shellcheck shell=bash disable=SC2034
suite=bullseye
skipped_packages=(libclang-rt-dev liblttng-ctl-dev liblttng-ust-dev libmimalloc2.0 lttng-tools)
more_packages=(bison cmake dpkg-dev flex g++ libnuma-dev libpopt-dev liburcu-dev)

build_lttng() {
	autoreconf --install --force
	./configure --prefix=/usr --libdir=/usr/lib/x86_64-linux-gnu --localstatedir=/var \
		--sysconfdir=/etc --disable-{dependency-tracking,man-pages,static} CFLAGS=-O1 "$@"
	make_quietly -C include install
	make_quietly -C src install
	make_quietly install-pkgconfigDATA || true
	ldconfig
}

build_mimalloc() {
	cmake -B build -DCMAKE_INSTALL_PREFIX=/usr -DMI_BUILD_{OBJECT,STATIC,TESTS}=OFF
	make_quietly -C build install
	ldconfig
}

prepare() {
	with_source bookworm ust build_lttng
	with_source bookworm ltt-control build_lttng --disable-bin-lttng-crash
	with_source bookworm mimalloc build_mimalloc
}
