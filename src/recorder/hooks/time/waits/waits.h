/* SPDX-License-Identifier: MIT */
/*
 * Times the calls that may block, and records those that did. Each thread also keeps an account
 * with the kernel's counters, so that the trace has the time for which it slept in any other way.
 * All but the start and the hooking are async-signal-safe, and leave errno alone.
 */
#ifndef RECORDER_HOOKS_TIME_WAITS_WAITS_H
#define RECORDER_HOOKS_TIME_WAITS_WAITS_H

#include "recorder/hooks/time/timed_threads.h"
#include "recorder/rebind/rebind.h"

void waits_start(uint64_t min_wait);
void waits_stop(void);
bool waits_are_on(void);
uint64_t waits_threshold(void);

void blocking_calls_hook(struct dynamic_module *libc);

/* Opens the account of a thread, which need not be the calling one. */
void waits_begin_thread(struct timed_thread *thread, uint64_t most_delay);
/* The same for a forked child's only thread, which may not record yet. */
void waits_begin_child(struct timed_thread *thread);
/* As the calling thread ends; or if is_held, as record borrows it to end the recording. */
void waits_end_own_thread(bool is_held);

/* Settles every thread's account. Call it before an exit or an exec, once the gate is closed. */
void waits_end_process(void);

/* For a thread that record has stopped in a system call, which began before the recording. */
void waits_adopt_call(const char *call);

/* Brings the calling thread's account up to now, so that a sleep is known to lie before or after.
 */
void waits_check(void);

/* Call it before a jump, by which a signal handler may leave a wait. */
void waits_notice_jump(void);

struct wait {
	uint64_t start; /* 0 if it is not timed */
	const char *call;
	uintptr_t object;
	void *caller; /* NULL for the tracer's own call */
};

/* The call is a name that lasts. The object is its lock, descriptor or thread, or 0. */
struct wait wait_begin(const char *call, uintptr_t object, void *caller);
void wait_end(const struct wait *wait);

/* The value of the expression, which is timed as a wait. */
#define WAITING(call, object, caller, expression) \
	({ \
		const struct wait wait_ = wait_begin(call, (uintptr_t) (object), caller); \
		__typeof__(expression) outcome_ = (expression); \
\
		wait_end(&wait_); \
		outcome_; \
	})

#endif
