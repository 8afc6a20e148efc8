/* SPDX-License-Identifier: MIT */
/*
 * A timer that sees the kernel is signalled as the thread leaves it, and so interrupts no system
 * call, but for io_uring_enter, which runs that work early. A thread that uses io_uring therefore
 * gets a timer that fires only outside the kernel. This finds the uses that pass no hook.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_IO_URING_CALLS_H
#define RECORDER_HOOKS_TIME_CPU_IO_URING_CALLS_H

#include <stdbool.h>
#include <ucontext.h>

/* The same on every architecture that we run on. */
enum {
	IO_URING_SETUP_CALL = 425,
	IO_URING_ENTER_CALL,
	IO_URING_REGISTER_CALL,
};

bool io_uring_library_is_loaded(void);

/*
 * Whether a tick has found the thread on its way out of io_uring_enter. If the tick alone has made
 * that call fail, and the registers allow it, the call is made again.
 */
bool io_uring_notice_tick(ucontext_t *context);

#endif
