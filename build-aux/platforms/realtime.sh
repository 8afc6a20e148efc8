# SPDX-License-Identifier: MIT
# Real-time systems.
# shellcheck shell=bash disable=SC2034
kernel=linux-image-rt-amd64
package_groups=(build short)
tests=(platforms/test_realtime.py)
