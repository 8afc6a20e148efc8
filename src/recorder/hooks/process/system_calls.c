/* SPDX-License-Identifier: MIT */
/* Hooks on syscall and prctl, through which a program could otherwise bypass the other hooks. */
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <stdarg.h>
#include <sys/prctl.h>

#include "common/system/system.h"
#include "recorder/hooks/descriptors/close.h"
#include "recorder/hooks/descriptors/descriptors.h"
#include "recorder/hooks/process/memory_locking.h"
#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/seccomp/seccomp.h"
#include "recorder/hooks/time/cpu/cpu_sampler.h"
#include "recorder/hooks/time/cpu/io_uring_calls.h"
#include "recorder/hooks/time/cpu/signal_stack.h"
#include "recorder/hooks/time/waits/lock_holders.h"
#include "recorder/link/recording_link.h"
#include "recorder/rebind/known_modules.h"

HOOKED(syscall);
HOOKED(prctl);

/* Programs pass a NULL filter to test whether the kernel supports seccomp. */
static void consider_mode(bool is_strict, bool is_filter, long filter)
{
	if (is_strict || (is_filter && filter))
		seccomp_consider(is_strict ? NULL : (const struct sock_fprog *) filter);
}

static void consider_prctl(const long *arguments)
{
	if ((int) arguments[0] == PR_SET_SECCOMP)
		consider_mode((int) arguments[1] == SECCOMP_MODE_STRICT,
			      (int) arguments[1] == SECCOMP_MODE_FILTER, arguments[2]);
}

/* Like libc's versions, hook_prctl and hook_syscall always read the maximum number of arguments. */
static int hook_prctl(int option, ...)
{
	long all[5] = { option };
	va_list arguments;
	int result;

	va_start(arguments, option);
	for (int i = 1; i < 5; i++)
		all[i] = va_arg(arguments, long);
	va_end(arguments);
	consider_prctl(all);
	result = real_prctl(option, all[1], all[2], all[3], all[4]);
	if (option == PR_SET_NAME && !result && !is_libpthread_code(CALLER()))
		thread_note_own_name((const char *) all[1]);
	return result;
}

#define PASS_ON(number, all) \
	real_syscall(number, (all)[0], (all)[1], (all)[2], (all)[3], (all)[4], (all)[5])

/* The locks of Rust and C++20 call futex this way. The thread that wakes a waiter held the lock. */
static long call_futex(long number, const long *all, void *caller)
{
	const void *word = (const void *) all[0];
	struct wait wait;
	long result;

	switch ((int) all[1] & FUTEX_CMD_MASK) {
	case FUTEX_WAIT:
	case FUTEX_WAIT_BITSET:
	case FUTEX_LOCK_PI:
	case FUTEX_WAIT_REQUEUE_PI:
		wait = lock_wait_begin("futex", word, caller);
		result = PASS_ON(number, all);
		lock_wait_end(&wait);
		return result;
	case FUTEX_WAKE:
	case FUTEX_WAKE_BITSET:
	case FUTEX_UNLOCK_PI:
		lock_release(word, caller);
		break;
	default:
		break;
	}
	return PASS_ON(number, all);
}

static long change_user(long number, const long *all, uid_t new_user)
{
	const uid_t old_user = credentials_begin_change(new_user);
	const long result = PASS_ON(number, all);

	credentials_end_change(old_user);
	return result;
}

/* For rt_sigaction and the calls that set limits, which matter only once they have succeeded. */
static long pass_on_and_notice(long number, const long *all)
{
	const long result = PASS_ON(number, all);

	if (!result && number == SYS_rt_sigaction && all[1])
		signal_stack_notice_action((int) all[0]);
	else if (!result && number != SYS_rt_sigaction)
		limits_notice();
	return result;
}

static long pass_on_with_descriptors(long number, const long *all, void *caller)
{
	const bool may_be_bad =
		number == SYS_close && !descriptors_note_close((int) all[0], caller);
	const long result = PASS_ON(number, all);

	if (may_be_bad)
		descriptors_note_result((int) all[0], result, caller);
	descriptors_note_system_call(number, all, result, caller);
	return result;
}

static long hook_syscall(long number, ...)
{
	void *caller = CALLER();
	va_list arguments;
	long all[6];

	va_start(arguments, number);
	for (int i = 0; i < 6; i++)
		all[i] = va_arg(arguments, long);
	va_end(arguments);

	switch (number) {
#ifdef SYS_futex_time64
	case SYS_futex_time64:
#endif
	case SYS_futex:
		return call_futex(number, all, caller);
	case SYS_execve:
		return exec_at(AT_FDCWD, (char *) all[0], (char **) all[1], (char **) all[2], 0);
	case SYS_execveat:
		return exec_at(all[0], (char *) all[1], (char **) all[2], (char **) all[3], all[4]);
	case SYS_close_range:
		return close_range_sparing_tracer(all[0], all[1], all[2], caller);
#ifdef SYS_setuid32
	case SYS_setuid32:
	case SYS_setreuid32:
#endif
	case SYS_setuid:
	case SYS_setreuid:
		return change_user(number, all, all[0]);
#ifdef SYS_setresuid32
	case SYS_setresuid32:
#endif
	case SYS_setresuid:
		return change_user(number, all, all[2]);
	case SYS_mlockall:
		return recording_link.state ? lock_programs_memory((int) all[0])
					    : PASS_ON(number, all);
	case SYS_munlockall:
		return unlock_all_memory();
	case SYS_rt_sigaction:
	case SYS_setrlimit:
	case SYS_prlimit64:
		return pass_on_and_notice(number, all);
	case SYS_sigaltstack:
		/*
		 * Queries pass through, because the provider makes them and must see the real
		 * stack.
		 */
		if (all[0])
			return cpu_sampler_change_signal_stack((stack_t *) all[0],
							       (stack_t *) all[1]);
		break;
	case IO_URING_SETUP_CALL ... IO_URING_REGISTER_CALL:
		cpu_sampler_notice_io_uring();
		break;
	case SYS_exit_group:
		process_end();
		break;
	case SYS_prctl:
		consider_prctl(all);
		break;
	case SYS_seccomp:
		/*
		 * libseccomp probes with strict mode and a flag. That call fails, and installs
		 * nothing.
		 */
		consider_mode((int) all[0] == SECCOMP_SET_MODE_STRICT && !(int) all[1],
			      (int) all[0] == SECCOMP_SET_MODE_FILTER, all[2]);
		break;
	default:
		break;
	}
	return descriptors_are_on() ? pass_on_with_descriptors(number, all, caller)
				    : PASS_ON(number, all);
}

const struct hook system_call_hooks[] = {
	HOOK(syscall),
	HOOK(prctl),
	{ .name = "__prctl_time64", .replacement = hook_prctl }, /* an alias of prctl */
	{ 0 },
};
