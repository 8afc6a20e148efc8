/* SPDX-License-Identifier: MIT */
/* Waits for and classifies the ptrace stops of a thread. A status is one from waitpid. */
#ifndef TOOL_RECORD_ATTACH_STOPS_H
#define TOOL_RECORD_ATTACH_STOPS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number) -1))

enum {
	/* glibc reserves it for pthread_cancel, and our CPU samples use it too. */
	SAMPLE_SIGNAL = 32,
	/* In place of a status. */
	THREAD_HAS_ENDED = -1,
	THREAD_RUNS_ON = -2,
	/* In place of a time. */
	FOR_EVER = -1,
};

/* SIGCHLD must be blocked. */
int stop_await(pid_t id, int milliseconds);

/* On the way into a system call, or out of it. */
bool stop_is_at_call(int status);

/* Whether it stopped for us alone, and neither for a signal nor with its whole process. */
bool stop_is_ours(int status);

/* The signal that the thread was about to get, or 0. */
long stop_signal(int status);

/* Whether it was about to get a signal that has a handler. */
bool stop_is_for_handler(pid_t id, int status);

/* Whether it was about to get one of our samples, which it can do without. */
bool stop_is_for_sample(pid_t id, int status);

/* The set on that line of the thread's status, such as "SigPnd:". */
uint64_t signals_in(pid_t id, const char *status_line);

#endif
