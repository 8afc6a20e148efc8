/* The threads that the CPU sampler follows. Signal handlers look here, so it has no lock. */
#ifndef INPROC_PROCESS_TIME_SAMPLED_THREADS_H
#define INPROC_PROCESS_TIME_SAMPLED_THREADS_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

struct thread_start {
	void *function, *argument;
};

struct sampled_thread {
	int tid; /* 0 until the thread has begun */
	int timer;
	void *perf_page;
	bool may_use_perf, has_sample;
	bool timer_sees_kernel, uses_io_uring;
	unsigned perf_signals;
	unsigned periods_on_trust;
	uint32_t run;		 /* of the sampler, for which the other members hold */
	uint32_t next_free;	 /* a place's number, from 1 */
	uint64_t recorded_until; /* by the thread's clock */
	uint64_t kernel_time;	 /* at the last tick */
	struct thread_start start;
	void *signal_stack; /* once it is mapped, it passes to the place's later threads */
};

extern HIDDEN struct sampled_threads {
	struct sampled_thread *places; /* NULL until they are mapped */
	unsigned count;		       /* none beyond this has been taken */
} sampled_threads;

/* The calling thread's place, or NULL. */
extern HIDDEN THREAD_LOCAL struct sampled_thread *own_sampled_thread;

bool sampled_threads_map(void);

/* For a forked child, which has no thread but the caller, and none of their timers. */
void sampled_threads_forget_others(void);

/* Both take constant time. NULL if all places are taken. */
struct sampled_thread *sampled_threads_take_place(void);
void sampled_threads_release(struct sampled_thread *thread);

#endif
