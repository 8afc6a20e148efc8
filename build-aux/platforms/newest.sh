# SPDX-License-Identifier: MIT
# The newest LTTng, babeltrace2, glibc and allocators, as Debian sid has them.
# shellcheck shell=bash disable=SC2034
suite=sid
more_packages=(binutils-gold)
