/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/stops.h"

#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "tool/base/system/proc_files.h"
#include "tool/base/util/clock.h"

enum {
	SYSCALL_STOP = SIGTRAP | 0x80,
	PAUSE_NANOSECONDS = 2 * 1000 * 1000,
};

int stop_await(pid_t id, int milliseconds)
{
	const int64_t deadline = clock_milliseconds() + milliseconds;
	const int options = __WALL | (milliseconds == FOR_EVER ? 0 : WNOHANG);
	sigset_t of_children;
	int status;

	sigemptyset(&of_children);
	sigaddset(&of_children, SIGCHLD);
	for (pid_t found; (found = waitpid(id, &status, options)) != id;) {
		if (found)
			return THREAD_HAS_ENDED;
		if (clock_milliseconds() >= deadline)
			return THREAD_RUNS_ON;
		sigtimedwait(&of_children, NULL,
			     &(struct timespec){ .tv_nsec = PAUSE_NANOSECONDS });
	}
	return WIFSTOPPED(status) ? status : THREAD_HAS_ENDED;
}

bool stop_is_at_call(int status)
{
	return WSTOPSIG(status) == SYSCALL_STOP;
}

bool stop_is_ours(int status)
{
	return stop_is_at_call(status) ||
	       (status >> 16 == PTRACE_EVENT_STOP && WSTOPSIG(status) == SIGTRAP);
}

long stop_signal(int status)
{
	return status >> 16 || stop_is_at_call(status) ? 0 : WSTOPSIG(status);
}

bool stop_is_for_handler(pid_t id, int status)
{
	const long signal = stop_signal(status);

	return signal && signals_in(id, "SigCgt:") & SIGNAL_BIT(signal);
}

bool stop_is_for_sample(pid_t id, int status)
{
	siginfo_t cause;

	return status >= 0 && stop_signal(status) == SAMPLE_SIGNAL &&
	       !ptrace(PTRACE_GETSIGINFO, id, NULL, &cause) &&
	       (cause.si_code == SI_TIMER || cause.si_code == POLL_IN);
}

uint64_t signals_in(pid_t id, const char *status_line)
{
	return strtoull(proc_status(id, status_line).text, NULL, 16);
}
