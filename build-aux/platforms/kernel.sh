# SPDX-License-Identifier: MIT
# A system with LTTng's kernel modules, for record -k.
# shellcheck shell=bash disable=SC2034
kernel=linux-image-amd64
package_groups=(build short)
more_packages=(linux-headers-amd64)
tests=(platforms/test_kernel.py)
# They share root's session daemon.
pytest_flags=(-n 0)

# Of the probes, which take most of the time to build, the tests need only the scheduler's.
build_modules() {
	local headers version

	sed -i -E '/lttng-probe-sched/! s/lttng-probe-[a-z0-9_-]+\.o//' src/probes/Kbuild
	for headers in /usr/src/linux-headers-*amd64; do
		version=${headers##*headers-}
		make_quietly KERNELDIR="$headers" modules
		make_quietly KERNELDIR="$headers" INSTALL_MOD_STRIP=1 modules_install
		depmod "$version"
	done
}

prepare() {
	with_source trixie lttng-modules build_modules
}
