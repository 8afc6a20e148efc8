# A system with LTTng's kernel modules, for record -k.
# shellcheck shell=bash disable=SC2034
kernel=linux-image-amd64
package_groups=(build short)
more_packages=(linux-headers-amd64 lttng-modules-dkms)
tests=(platforms/test_kernel.py)
# They share root's session daemon.
pytest_flags=(-n 0)
