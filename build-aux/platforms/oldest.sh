# SPDX-License-Identifier: MIT
# Ubuntu 22.04 and RHEL 9: a glibc without _dl_find_object, and LTTng 2.13 built on it.
# shellcheck shell=bash disable=SC2034
suite=bullseye
skipped_packages=(libclang-rt-dev liblttng-ctl-dev liblttng-ust-dev libmimalloc2.0 lttng-tools)
more_packages=(bison cmake dpkg-dev flex g++ libnuma-dev libpopt-dev liburcu-dev)

left_out=(
	# The tools that these build or compare with are too old here: LLVM, binutils, dwz, rustc,
	# Selenium and Chromium.
	report/test_formats.py::test_chromiums report/test_html report/test_names.py::test_thousands
	report/test_owners.py::test_rusts symbols/test_debug_formats.py
	symbols/test_linkers.py::test_dropped_code symbols/test_rebuilds.py::test_a_debug_file_and_a
	# libgcc, which is their oracle, here takes the loader's lock for a dlopened library, and
	# cannot walk through another namespace.
	safety/test_daemon.py::test_{a_short_soak,the_daemon_is_killed}
	'safety/test_libraries.py::test_libraries_replaced_while_other_threads_trace[dlmopen'
	# doc/platforms.md lists this as a limit before glibc 2.34.
	report/test_owners.py::test_a_stripped_programs_pool
	# With this linker's layout, one of its changes gives a table that is wrong but well formed.
	names/test_files.py::test_a_malformed_section_table
)
pytest_flags=("${left_out[@]/#/--deselect=e2e/}")

build_lttng() {
	autoreconf --install --force
	./configure --prefix=/usr --libdir=/usr/lib/x86_64-linux-gnu --localstatedir=/var \
		--sysconfdir=/etc --disable-{dependency-tracking,man-pages,static} CFLAGS=-O2 "$@"
	make_quietly -C include install
	make_quietly -C src install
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
