/* SPDX-License-Identifier: MIT */
/*
 * The core of record --waits. Hooks time the calls that may block, and those that did block are
 * recorded. Each thread also has an "account", which checks the kernel's counters (sleep_meter.h),
 * so that the trace includes the time that the thread slept outside those calls.
 *
 * Except for waits_start and blocking_calls_hook, these functions are async-signal-safe, and
 * preserve errno.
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
/*
 * Opens the account of a forked child's only thread. It emits nothing, because the child may not be
 * ready for events.
 */
void waits_begin_child(struct timed_thread *thread);
/*
 * Closes the calling thread's account as the thread ends. is_held says that record has instead
 * stopped the thread to end the recording.
 */
void waits_end_own_thread(bool is_held);

/*
 * Closes every thread's account. Call it before an exit or an exec, once the write gate is closed.
 */
void waits_end_process(void);

/* Opens a wait for the system call in which record found the calling thread at the attach. */
void waits_adopt_call(const char *call);

/*
 * Brings the calling thread's account up to date, so that a reader knows whether a sleep came
 * before or after the next event.
 */
void waits_check(void);

/* Call this before a longjmp, by which a signal handler may leave a wait. */
void waits_notice_jump(void);

struct wait {
	uint64_t start; /* 0 if the call is not timed */
	const char *call;
	uintptr_t object;
	void *caller; /* NULL for the tracer's own call */
};

/*
 * call is the function's name, which must stay valid. object is the lock, file descriptor or thread
 * that the call waits for, or 0.
 */
struct wait wait_begin(const char *call, uintptr_t object, void *caller);
void wait_end(const struct wait *wait);

/* Evaluates the expression, times it as a wait, and yields its value. */
#define WAITING(call, object, caller, expression) \
	({ \
		const struct wait wait_ = wait_begin(call, (uintptr_t) (object), caller); \
		__typeof__(expression) outcome_ = (expression); \
\
		wait_end(&wait_); \
		outcome_; \
	})

#endif
