# 32-bit ARM boards, with 64-bit time.
# shellcheck shell=bash disable=SC2034
architecture=armhf
kernel=linux-image-armmp
package_groups=(build)
target_packages=(check g++ libjemalloc2 python3-{pytest,pytest-timeout,pytest-xdist,xxhash,zstandard}
	sqlite3 strace)
tests=(e2e/provider)
