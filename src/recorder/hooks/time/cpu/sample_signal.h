/* SPDX-License-Identifier: MIT */
/*
 * Samples come by the signal that glibc keeps for pthread_cancel. Through libc a program can
 * neither handle it, nor block it, nor wait for it. So the program's own signals stay as they are,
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
 * The handler stays for good, since a signal may be on its way. It is called on the thread's
 * alternate stack, with all signals blocked.
 */
bool sample_signal_handle(void (*on_sample)(int code, ucontext_t *context));

/* Puts the handler back in front of glibc's. */
bool sample_signal_reclaim(void);

/* Takes away those that wait for this thread, which would kill the program after an exec. */
void sample_signal_discard(void);

#endif
