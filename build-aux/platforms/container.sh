# SPDX-License-Identifier: MIT
# Containers, and Ubuntu's defaults. The tests give up capabilities themselves.
# shellcheck shell=bash disable=SC2034
kernel=linux-image-amd64
package_groups=(build short)
tests=(platforms/test_container.py)
# They share /dev/shm.
pytest_flags=(-n 0)

enter() {
	sysctl --quiet kernel.perf_event_paranoid=4 kernel.yama.ptrace_scope=1
	# As systemd sets them.
	ulimit -n 524288
	ulimit -S -n 1024
	mount -o remount,size=64M /dev/shm
	# Linux counts CPUs that could be plugged in only under a hypervisor, which an emulator is not.
	echo 0-127 >/run/possible-cpus
	mount --bind /run/possible-cpus /sys/devices/system/cpu/possible
}
