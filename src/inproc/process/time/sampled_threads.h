/* The threads that the CPU sampler follows. Signal handlers look here, so it has no lock. */
#ifndef INPROC_PROCESS_TIME_SAMPLED_THREADS_H
#define INPROC_PROCESS_TIME_SAMPLED_THREADS_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

/* In place of a tid. */
enum {
	THREAD_PLACE_FREE = 0,
	THREAD_EXPECTED = -1,
};

struct thread_start {
	void *function, *argument;
};

struct sampled_thread {
	int tid;
	int timer;
	void *perf_page;
	bool may_use_perf, has_sample;
	unsigned perf_signals;
	unsigned periods_on_trust;
	uint64_t recorded_until; /* by the thread's clock */
	uint64_t kernel_time;	 /* at the last tick */
	struct thread_start start;
};

extern HIDDEN struct sampled_threads {
	struct sampled_thread *places; /* NULL until they are mapped */
	unsigned count;		       /* none beyond this has been taken */
} sampled_threads;

bool sampled_threads_map(void);

/* For a forked child. */
void sampled_threads_forget(void);

struct sampled_thread *sampled_threads_find(int tid);

/* Its tid is THREAD_EXPECTED. NULL if all are taken. */
struct sampled_thread *sampled_threads_take_place(void);

#endif
