/* SPDX-License-Identifier: MIT */
/*
 * The hooks of record --realtime. Each call of a function in unsafe_functions.h is emitted with its
 * stack, whether or not it turns out to be slow.
 *
 * One thunk in assembly serves them all. It saves the argument registers, emits the event and jumps
 * to the function. So it suits any signature, and the function still sees its real caller, as
 * dlopen, vfork and our other hooks need.
 */
#ifndef RECORDER_HOOKS_TIME_REALTIME_UNSAFE_CALLS_H
#define RECORDER_HOOKS_TIME_REALTIME_UNSAFE_CALLS_H

#include "recorder/rebind/rebind.h"

/* Call this after all other hooks have been installed. */
void unsafe_calls_hook(struct dynamic_module *libc);

#endif
