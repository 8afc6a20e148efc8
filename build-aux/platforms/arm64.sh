# 64-bit ARM boards.
# shellcheck shell=bash disable=SC2034
architecture=arm64
kernel=linux-image-arm64
package_groups=(build)
target_packages=(check clang g++ libboost-context-dev libjemalloc2 libmimalloc3 libtcmalloc-minimal4
	mount python3-{pytest,pytest-timeout,pytest-xdist,xxhash,zstandard} sqlite3 strace uthash-dev)
# As distributions build it, with signed return addresses and with BTI.
configure_flags=(CFLAGS="-g -O2 -mbranch-protection=standard")
tests=(e2e/provider)
