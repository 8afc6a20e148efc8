/* SPDX-License-Identifier: MIT */
/*
 * Detects threads that use io_uring without passing a hook. The signal of a CPU timer that counts
 * kernel time is normally delivered as the thread leaves the kernel, so it interrupts no system
 * call. io_uring_enter is the exception: it runs that deferred work early, and fails with EINTR. So
 * a thread that uses io_uring gets a timer that counts only user time.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_IO_URING_CALLS_H
#define RECORDER_HOOKS_TIME_CPU_IO_URING_CALLS_H

#include <stdbool.h>
#include <ucontext.h>

/* These numbers are the same on every architecture that we run on. */
enum {
	IO_URING_SETUP_CALL = 425,
	IO_URING_ENTER_CALL,
	IO_URING_REGISTER_CALL,
};

bool io_uring_library_is_loaded(void);

/*
 * Returns whether the tick found the thread returning from io_uring_enter. If the tick alone made
 * that call fail, and the registers allow it, this changes the context to restart the call.
 */
bool io_uring_notice_tick(ucontext_t *context);

#endif
