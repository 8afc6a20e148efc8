/* SPDX-License-Identifier: MIT */
/*
 * Samples each thread by its CPU time. A perf event keeps the frequency, but sees nothing of the
 * kernel; a timer sees both, but only at the kernel's tick. Each sample is weighed by the thread's
 * own clock, and what no sample stands for is recorded as such, so the total is right either way.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_CPU_SAMPLER_H
#define RECORDER_HOOKS_TIME_CPU_CPU_SAMPLER_H

#include <signal.h>

#include "recorder/hooks/time/timed_threads.h"
#include "recorder/rebind/rebind.h"

void cpu_sampler_hook(struct dynamic_module *libc);

/* It samples the calling thread, which must have a place, and those that are created from now on.
 */
void cpu_sampler_start(uint32_t frequency);
void cpu_sampler_stop(void);
bool cpu_sampler_is_on(void);

/*
 * For a thread that was running before the sampler, wherever it has been stopped: this is
 * async-signal-safe. Returns false if the thread is in a handler, and must be asked again later.
 */
bool cpu_sampler_adopt_thread(uintptr_t stack_pointer);
/* Ends its samples, and drops those that are pending. This is async-signal-safe too. */
void cpu_sampler_silence_own_thread(void);

/* Call it before an exit or an exec, once the gate is closed. Sampling goes on if that fails. */
void cpu_sampler_end_process(void);

/* For the calling thread. Unlike adopting, entering may allocate. is_held says that record has it.
 */
void cpu_sampler_enter_thread(struct timed_thread *thread, bool is_held);
void cpu_sampler_begin_child(struct timed_thread *thread);
/* Returns false if the thread still runs on our signal stack, so that its place must be kept. */
bool cpu_sampler_end_own_thread(struct timed_thread *thread);

/* In place of sigaltstack. */
int cpu_sampler_change_signal_stack(const stack_t *stack, stack_t *old);

/* Call it before the calling thread makes one of io_uring's system calls. */
void cpu_sampler_notice_io_uring(void);

#endif
