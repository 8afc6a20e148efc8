/* SPDX-License-Identifier: MIT */
/* A thread's clocks of CPU time, and the two ways in which the kernel signals it by them. */
#ifndef RECORDER_HOOKS_TIME_CPU_CLOCKS_H
#define RECORDER_HOOKS_TIME_CPU_CLOCKS_H

#include <stdbool.h>
#include <stdint.h>

enum {
	/* A thread that blocks the signal by force queues them, and a full queue raises SIGIO. */
	SIGNALS_PER_PERF_EVENT = 1024
};

/* In nanoseconds, or 0 if the thread is gone. */
uint64_t cpu_time_of_thread(int tid);
uint64_t cpu_time_of_process(void);

/* It advances at each tick that finds the thread in the kernel. */
uint64_t kernel_time_of_thread(int tid);

/*
 * Whether a tick in the kernel is signalled as the thread leaves it. An older Linux would signal
 * at once, and so interrupt the system call. There, timers fire only outside the kernel.
 */
extern bool timers_can_see_kernel;

/* The time between two of the kernel's ticks, or 0. */
extern uint32_t tick_nanoseconds;

void cpu_clocks_init(void);

/*
 * It fires at each tick that finds the thread running, but with begins_late not before the second.
 * Returns its id plus one, or 0.
 */
int tick_timer_create(int tid, bool sees_kernel, bool begins_late);
void tick_timer_delete(int timer);

/*
 * It fires each period that ends outside the kernel, and so interrupts no system call. It lasts as
 * long as the page that is returned, which takes no descriptor and does not outlive an exec or a
 * fork. NULL if the machine does not allow it, or would deliver its signal late.
 */
void *perf_event_create(int tid, uint64_t period);
void perf_event_delete(void *page);

#endif
