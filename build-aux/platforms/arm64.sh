# 64-bit ARM boards.
# shellcheck shell=bash disable=SC2034
architecture=arm64
kernel=linux-image-arm64
package_groups=(build)
target_packages=(check g++ libjemalloc2 python3-{pytest,pytest-timeout,pytest-xdist,xxhash,zstandard}
	sqlite3 strace)
tests=(e2e/provider)
