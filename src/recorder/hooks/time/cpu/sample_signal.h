/* SPDX-License-Identifier: MIT */
/*
 * CPU samples arrive as signal 32, which glibc reserves for pthread_cancel. A program cannot
 * handle, block or wait for that signal through libc. So the program's own signals are unaffected,
 * and a thread that blocks them all is still sampled.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_SAMPLE_SIGNAL_H
#define RECORDER_HOOKS_TIME_CPU_SAMPLE_SIGNAL_H

#include <signal.h>

#include "recorder/rebind/rebind.h"

enum {
	SAMPLE_SIGNAL = __SIGRTMIN
};

void sample_signal_hook(struct dynamic_module *libc);

/*
 * Installs the handler. It is never removed, because a signal may still be pending. on_sample is
 * called on the thread's alternate stack, with all signals blocked.
 */
bool sample_signal_handle(void (*on_sample)(int code, ucontext_t *context));

/* Reinstalls our handler if glibc has replaced it. Ours forwards cancellations to glibc's. */
bool sample_signal_reclaim(void);

/* Discards this thread's pending sample signals, which would kill the new program after an exec. */
void sample_signal_discard(void);

#endif
