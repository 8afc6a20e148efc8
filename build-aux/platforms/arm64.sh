# SPDX-License-Identifier: MIT
# 64-bit ARM boards. The emulated processor has SVE, pointer authentication and BTI.
# shellcheck shell=bash disable=SC2034
architecture=arm64
kernel=linux-image-arm64
package_groups=(build)
target_packages=(check clang g++ libboost-context-dev libjemalloc2 libmimalloc3 libtcmalloc-minimal4
	mount python3-{pytest,pytest-timeout,pytest-xdist} sqlite3 strace uthash-dev)
# As distributions build it, with signed return addresses and with BTI.
configure_flags=(CFLAGS="-g -O2 -mbranch-protection=standard")
tests=()

# choose FILE TEST...: emulation is slow, so we take a test or two of each feature.
choose() {
	local name
	for name in "${@:2}"; do
		tests+=("e2e/$1.py::test_$name")
	done
}

# --pid. Not test_attach_cpu.py, for whose time limits the emulator is too slow.
tests+=(e2e/aarch64/test_record_{branch_guard,registers}.py)
choose record/test_attach 'every_source_at_once[True]' threads_with_large_variables_of_their_own \
	'a_busy_program_notices_nothing[sleep]' a_signal_during_the_call_still_ends_the_wait \
	'the_process_outlives_a_record_that_is_killed_inside_it[epoll]' \
	'it_waits_until_the_thread_is_outside[allocator]'
choose record/test_attach_harm it_backs_out_of_a_lock_that_is_never_released \
	the_borrowed_thread_answers_a_signal_and_its_own_call_fares_as_it_would \
	'threads_that_wait_for_each_others_signals[nap small]'

# The other sources and commands
choose record/test_heap 'operators_new_and_delete[]'
choose record/test_events mappings functions everything_at_once_from_threads
choose record/test_descriptors 'what_is_left_open_is_what_the_kernel_lists[alone-packed]'
choose record/test_every_process 'each_kind_of_fork_makes_a_process_of_its_own[packed]'
choose record/test_reachability 'all_at_once_with_each_allocator[-packed]' \
	'all_at_once_with_each_allocator[libjemalloc.so.2-packed]'
choose record/test_cpu_harm io_uring_is_not_interrupted \
	'small_stacks_are_left_alone['{fiber-packed,usual-packed,handler-ordinary,cancel-packed}']'
choose report/test_cpu without_perf_events_the_tick_gives_the_same_times
choose report/test_waits each_kind_of_wait_has_its_call_its_stack_and_its_time
choose report/test_realtime each_kind_is_found_with_its_call_and_its_stack
choose record/test_realtime_harm a_shell_and_its_children_run_as_usual
choose report/test_wait_accounts 'waits_inside_libc_have_their_calls_and_stacks[alone-packed]'
choose record/test_attach_accounts 'a_thread_that_was_stuck_before_the_attach_has_its_stack[packed]'
choose report/test_heap every_measure_has_its_known_answer
choose report/test_view view_puts_each_stack_between_the_tracepoints
choose report/test_pack 'the_same_output_without_the_binaries[record]'
choose doctor/test_programs 'a_sound_installation[False]' a_sound_program_and_a_script

# The hostile tests
choose safety/test_budgets 'stack_on_every_path[all]' static_tls imported_symbols exported_symbols \
	'resident_memory_of_a_thread[all]' stack_with_module_events_which_are_events_of_their_own
choose safety/test_daemon the_daemon_is_killed
choose safety/test_libraries 'an_event_while_another_thread_holds_the_loaders_lock[mutex-]' \
	'a_library_replaced_at_the_same_address[all-build id]' the_provider_dlopened_and_dlclosed
choose safety/test_processes \
	'errno_signals_descriptors_threads_and_floating_point_are_untouched[all]'
choose safety/test_signals 'nested_events_of_each_form[user+id+names+modules-above]' \
	'a_handler_that_jumps_out_of_a_capture[all-own]'
choose safety/test_single_step code_without_cfi
choose safety/test_stacks 'a_running_fiber_loses_its_outer_frames[main]' a_hand_written_switch \
	'a_fiber_ends_cleanly_despite_junk_and_unmapping[interrupted-thread]' \
	'damage_ends_the_stack_with_no_invented_frame[user]' the_handler_of_a_stack_overflow
choose safety/test_system_calls 'calls_that_fail_from_the_start[2-EPERM]'
choose safety/test_unwind_tables 'a_return_address_that_is_the_start_of_another_function[all]' \
	a_guess_by_the_frame_pointer_goes_on_and_says_so a_null_call_and_code_that_cannot_be_read \
	generated_code_that_calls_malloc 'scrambled_tables_cannot_fault[dense-.eh_frame]'

held_thread_suite=tests/unit/tool/record/held_thread.test

compile() {
	make_quietly
	make_quietly "$held_thread_suite"
}

check() {
	[[ $E2E_TESTS ]] || "./$held_thread_suite"
	run_pytest
}
