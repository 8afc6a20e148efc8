# SPDX-License-Identifier: MIT
# 32-bit ARM boards, with 64-bit time. Emulation is slow, so this takes a test or two of each
# feature. ".ci/jobs armhf" runs more of the walker's under qemu-user.
# shellcheck shell=bash disable=SC2034
architecture=armhf
kernel=linux-image-armmp
package_groups=(build)
target_packages=(g++ python3-{pytest,pytest-timeout,pytest-xdist} uthash-dev)
tests=(
	e2e/report/test_heap.py::test_{every_measure_has_its_known_answer,mappings_follow_holes_moves_and_failures}
	e2e/report/test_view.py::test_view_puts_each_stack_between_the_tracepoints
	e2e/report/test_cpu.py::test_a_lower_frequency_gives_fewer_and_heavier_samples
	e2e/report/test_waits.py::test_{each_kind_of_wait_has_its_call_its_stack_and_its_time,a_wait_for_a_lock_names_its_holder}
	'e2e/record/test_descriptors.py::test_what_is_left_open_is_what_the_kernel_lists[alone-packed]'
	e2e/report/test_realtime.py::test_each_kind_is_found_with_its_call_and_its_stack
	e2e/record/test_realtime_harm.py::test_a_shell_and_its_children_run_as_usual
	e2e/armhf/test_tool.py
	'e2e/provider/test_against_libgcc.py::test_each_form_needs_no_other[all]'
	'e2e/armhf/test_stacks.py::test_a_signal_at_every_instruction[gcc--m'{thumb,arm}'--O2]'
	e2e/armhf/test_stacks.py::test_{places_with_wrong_tables_or_none,events_from_lttngs_own_libraries}
	e2e/report/test_timed_calls.py
)
