/* SPDX-License-Identifier: MIT */
/*
 * Keeps samples off the program's stacks, of whose room we know nothing: a fiber's may be tiny.
 * The kernel gives a thread one alternate signal stack. A thread that has none gets ours, which the
 * program is not told of. One that has its own is sampled at the top of that, and never while one
 * of the program's handlers is running there.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_SIGNAL_STACK_H
#define RECORDER_HOOKS_TIME_CPU_SIGNAL_STACK_H

#include <signal.h>

#include "recorder/hooks/time/timed_threads.h"
#include "recorder/rebind/rebind.h"

void signal_stack_hook(struct dynamic_module *libc);

/* For the calling thread. Returns whether its alternate stack now has room for the kernel's frame.
 */
bool signal_stack_prepare(struct timed_thread *thread);

/* For the calling thread, before its place goes to another. False if it is running on ours. */
bool signal_stack_remove(const struct timed_thread *thread);

/* Whether the address is on the calling thread's alternate stack. */
bool signal_stack_holds(uintptr_t address);

/* What sigaltstack does, as if our stack were not there. */
int signal_stack_change(const struct timed_thread *thread, const stack_t *stack, stack_t *old);

/* For an action that has been changed without sigaction. */
void signal_stack_notice_action(int number);

#endif
