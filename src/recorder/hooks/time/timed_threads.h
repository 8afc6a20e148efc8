/* SPDX-License-Identifier: MIT */
/*
 * The table of the threads whose CPU time, waits or faults are recorded. Each thread has one entry,
 * called its place. Signal handlers use the table, so it has no lock.
 */
#ifndef RECORDER_HOOKS_TIME_TIMED_THREADS_H
#define RECORDER_HOOKS_TIME_TIMED_THREADS_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"
#include "common/system/thread_usage.h"
#include "protocol/control/attach_order.h"
#include "recorder/hooks/time/waits/sleep_meter.h"

struct thread_start {
	void *function, *argument;
};

/* A call that may be blocking its thread. */
struct open_wait {
	uint64_t start; /* 0 if no call is open */
	const char *call;
	uintptr_t object;
	uint64_t draft;	 /* the wait_begin event, from output_draft_event */
	bool is_adopted; /* it began before the attach, so no hook will see it return */
};

struct wait_account {
	uint32_t run; /* the other members are valid only if this equals run in waits.c */
	struct sleep_meter meter;
	uint64_t told; /* the time up to which the account has been emitted */
	struct open_wait open;
	char adopted_call[CALL_NAME_SIZE];
};

struct phase_probes {
	uint64_t last_time;
	uint32_t most_calls; /* the most calls between two probes */
	unsigned count;
	struct {
		uint32_t place, phase;
	} taken[4];
};

/* The perf events that sample one thread's page faults. */
struct fault_rings {
	struct fault_ring {
		void *pages;   /* or NULL */
		uint64_t tail; /* how many bytes have been read */
	} of[2];	       /* minor, and then major */
	bool sends_signals;
	int signals_due; /* samples that have been read, less the signals that have come */
};

struct counter_account {
	uint32_t run; /* the other members are valid only if this equals run in thread_counters.c */
	struct thread_usage explained, at_tracepoint;
	uint64_t cpu_time; /* at the last event */
	/* The monotonic clock at the last event, and at the last reading of the CPU clock. */
	uint64_t event_time, reading_time;
	struct fault_rings rings;
};

struct timed_thread {
	int tid;	    /* 0 until the thread has begun */
	uint32_t next_free; /* the next place in the free list, counted from 1 */
	struct thread_start start;
	uint64_t creation_time; /* 0 for a thread of the tracer's */
	struct wait_account waits;
	struct counter_account counters;

	/* The remaining members belong to the CPU sampler. */
	uint32_t run; /* the members below are valid only if this equals sampler.run */
	int timer;
	void *perf_page;
	bool may_use_perf, has_sample;
	bool timer_sees_kernel, uses_io_uring;
	unsigned perf_signals;
	unsigned periods_on_trust;
	uint64_t recorded_until; /* on the thread's CPU clock */
	uint64_t kernel_time;	 /* at the last tick */
	struct phase_probes probes;
	void *signal_stack; /* once mapped, it is reused by later threads in this place */
};

extern HIDDEN struct timed_threads {
	struct timed_thread *places; /* NULL until timed_threads_map */
	unsigned count;		     /* no place at or past this index has been used */
} timed_threads;

/* The calling thread's place, or NULL. */
extern HIDDEN THREAD_LOCAL struct timed_thread *own_timed_thread;

bool timed_threads_map(void);

/* Resets the table in a forked child, which has only the calling thread and no timers. */
void timed_threads_forget_others(void);

/* NULL if the thread has no place. */
struct timed_thread *timed_threads_find(int tid);

/* Both run in constant time. The first returns NULL if the table is full. */
struct timed_thread *timed_threads_take_place(void);
void timed_threads_release(struct timed_thread *thread);

#endif
