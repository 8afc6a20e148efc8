/* SPDX-License-Identifier: MIT */
/* The kernel's interfaces for CPU sampling: thread CPU clocks, their timers, and perf events. */
#ifndef RECORDER_HOOKS_TIME_CPU_CLOCKS_H
#define RECORDER_HOOKS_TIME_CPU_CLOCKS_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	/*
	 * A perf event stops after this many signals. If a thread blocks the signal with a direct
	 * system call, the signals queue up, and a full queue would raise SIGIO.
	 */
	SIGNALS_PER_PERF_EVENT = 1024,
	/* We may miss some of those signals, so we replace the event well before its last. */
	SIGNALS_BEFORE_RENEWAL = SIGNALS_PER_PERF_EVENT * 7 / 8,
};

/* In nanoseconds, or 0 if the thread is gone. */
uint64_t cpu_time_of_thread(int tid);
uint64_t cpu_time_of_process(void);

/* This clock advances at each tick that finds the thread in the kernel. */
uint64_t kernel_time_of_thread(int tid);

/*
 * Whether a timer that expires in the kernel is signalled only as the thread leaves the kernel.
 * Older Linux versions signal at once, which interrupts the system call. On those, our timers count
 * only user time.
 */
extern bool timers_can_see_kernel;

/* The time between two of the kernel's ticks, or 0. */
extern uint32_t tick_nanoseconds;

void cpu_clocks_init(void);

/*
 * Creates a timer that fires at each tick that finds the thread running. With begins_late, it skips
 * the first tick. Returns the timer's id plus one, or 0 on failure.
 */
int tick_timer_create(int tid, bool sees_kernel, bool begins_late);
void tick_timer_delete(int timer);

/* Whether the kernel would deliver a perf event's signals at once, and has room to queue them. */
bool perf_signals_are_usable(void);

/*
 * Creates a software perf event that fires only in user mode, so it interrupts no system call.
 * Returns a mapping of its first size bytes, which keeps the event alive. So the event needs no
 * file descriptor, and does not survive an exec or a fork. Returns NULL if perf events are
 * forbidden.
 */
void *perf_event_map(struct perf_event_attr wanted, int tid, size_t size, bool sends_signals);

/* Creates such an event that sends a signal after each period of CPU time. It may return NULL. */
void *perf_event_create(int tid, uint64_t period);
void perf_event_delete(void *page);

#endif
