/* SPDX-License-Identifier: MIT */
/* The threads whose CPU time or waits are followed. Signal handlers look here, so it has no lock.
 */
#ifndef RECORDER_HOOKS_TIME_TIMED_THREADS_H
#define RECORDER_HOOKS_TIME_TIMED_THREADS_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"
#include "protocol/control/attach_order.h"
#include "recorder/hooks/time/waits/sleep_meter.h"

struct thread_start {
	void *function, *argument;
};

/* A call that may be blocking its thread. */
struct open_wait {
	uint64_t start; /* 0 if there is none */
	const char *call;
	uintptr_t object;
	uint64_t draft;	 /* of the event that tells of it */
	bool is_adopted; /* no hook will see it return */
};

struct wait_account {
	uint32_t run; /* of waits.c, for which the other members hold */
	struct sleep_meter meter;
	uint64_t told; /* up to when the trace has the account */
	struct open_wait open;
	char adopted_call[CALL_NAME_SIZE];
};

struct phase_probes {
	uint64_t last_time;
	uint32_t most_calls; /* between two */
	unsigned count;
	struct {
		uint32_t place, phase;
	} taken[4];
};

struct timed_thread {
	int tid;	    /* 0 until the thread has begun */
	uint32_t next_free; /* a place's number, from 1 */
	struct thread_start start;
	uint64_t creation_time; /* 0 for a thread of the tracer's */
	struct wait_account waits;

	/* The rest is the CPU sampler's. */
	uint32_t run; /* of the sampler, for which the other members hold */
	int timer;
	void *perf_page;
	bool may_use_perf, has_sample;
	bool timer_sees_kernel, uses_io_uring;
	unsigned perf_signals;
	unsigned periods_on_trust;
	uint64_t recorded_until; /* by the thread's clock */
	uint64_t kernel_time;	 /* at the last tick */
	struct phase_probes probes;
	void *signal_stack; /* once it is mapped, it passes to the place's later threads */
};

extern HIDDEN struct timed_threads {
	struct timed_thread *places; /* NULL until they are mapped */
	unsigned count;		     /* none beyond this has been taken */
} timed_threads;

/* The calling thread's place, or NULL. */
extern HIDDEN THREAD_LOCAL struct timed_thread *own_timed_thread;

bool timed_threads_map(void);

/* For a forked child, which has no thread but the caller, and none of their timers. */
void timed_threads_forget_others(void);

/* NULL if the thread has no place. */
struct timed_thread *timed_threads_find(int tid);

/* Both take constant time. NULL if all places are taken. */
struct timed_thread *timed_threads_take_place(void);
void timed_threads_release(struct timed_thread *thread);

#endif
