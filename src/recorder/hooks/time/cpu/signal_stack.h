/* SPDX-License-Identifier: MIT */
/*
 * Runs the sample handler on an alternate signal stack, because the program's stack may have no
 * room: a fiber's can be tiny. A thread can have only one alternate stack. If it has none, it gets
 * ours, which sigaltstack hides from the program. If it has its own, samples use the top of that
 * stack, and are blocked while one of the program's handlers runs there.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_SIGNAL_STACK_H
#define RECORDER_HOOKS_TIME_CPU_SIGNAL_STACK_H

#include <signal.h>

#include "recorder/hooks/time/timed_threads.h"
#include "recorder/rebind/rebind.h"

void signal_stack_hook(struct dynamic_module *libc);

/* Returns whether the calling thread now has an alternate stack with room for a signal frame. */
bool signal_stack_prepare(struct timed_thread *thread);

/* Faults in the part of our stack that samples use. The thread must have been given that stack. */
void signal_stack_prefault(const struct timed_thread *thread);

/*
 * Some libraries create a fiber by running a handler of SIGUSR1 or SIGUSR2 on the fiber's stack,
 * and go on to use that handler's frame. Our signal would overwrite the frame.
 */
bool signal_stack_may_become_fiber(const struct timed_thread *thread);

/*
 * Removes our stack from the calling thread, before another thread reuses its entry. Returns false
 * if the thread is running on that stack.
 */
bool signal_stack_remove(const struct timed_thread *thread);

/* Whether the address is on the calling thread's alternate stack. */
bool signal_stack_holds(uintptr_t address);

/* Behaves like sigaltstack, but hides our stack. */
int signal_stack_change(const struct timed_thread *thread, const stack_t *stack, stack_t *old);

/* Call this when the program has changed a signal's action with a direct rt_sigaction. */
void signal_stack_notice_action(int number);

#endif
