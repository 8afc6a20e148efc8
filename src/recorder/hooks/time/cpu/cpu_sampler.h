/* SPDX-License-Identifier: MIT */
/*
 * The sampler of record --cpu. It signals each thread according to the thread's CPU time, and uses
 * two sources for that. A perf event keeps the requested frequency, but fires only in user mode. A
 * CPU timer also covers time in the kernel, but fires only at the kernel's tick.
 *
 * Each sample is weighted by the thread's own CPU clock. Time that no sample covers is emitted as
 * "unsampled", so the total is right with either source.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_CPU_SAMPLER_H
#define RECORDER_HOOKS_TIME_CPU_CPU_SAMPLER_H

#include <signal.h>

#include "recorder/hooks/time/timed_threads.h"
#include "recorder/rebind/rebind.h"

/* Installs the hooks that the sample signal needs, whether for CPU samples or for page faults. */
void cpu_sampler_hook_signals(struct dynamic_module *libc);

/*
 * Samples the calling thread, which must have a struct timed_thread, and all threads created later.
 */
void cpu_sampler_start(uint32_t frequency);
void cpu_sampler_stop(void);
bool cpu_sampler_is_on(void);

/*
 * Starts to sample the calling thread, which was running before the sampler started. The thread may
 * have been stopped anywhere, so this is async-signal-safe. Returns false if the thread is on its
 * alternate signal stack, and the caller must then try again later.
 */
bool cpu_sampler_adopt_thread(uintptr_t stack_pointer);
/* Stops the calling thread's samples, and discards pending ones. This is async-signal-safe. */
void cpu_sampler_silence_own_thread(void);

/*
 * Call this before an exit or an exec, once the write gate is closed. If the exec fails, sampling
 * goes on.
 */
void cpu_sampler_end_process(void);

/*
 * Starts to sample the calling thread. Unlike cpu_sampler_adopt_thread, this may allocate. is_held
 * says that record has stopped the thread with ptrace.
 */
void cpu_sampler_enter_thread(struct timed_thread *thread, bool is_held);
void cpu_sampler_begin_child(struct timed_thread *thread);
/* Stops sampling the calling thread, and emits the time that no sample stands for. */
void cpu_sampler_end_own_thread(struct timed_thread *thread);

/* Replaces sigaltstack. */
int cpu_sampler_change_signal_stack(const stack_t *stack, stack_t *old);

/* Call this before the calling thread makes one of io_uring's system calls. */
void cpu_sampler_notice_io_uring(void);

#endif
