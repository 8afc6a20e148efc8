/* SPDX-License-Identifier: MIT */
/*
 * The analyser of --waits. It counts the calls that blocked, and those that never returned. It
 * checks them against the kernel's account of each thread, which also has the time for which the
 * thread slept in any other way.
 */
#ifndef TOOL_ANALYSE_TIME_WAIT_ANALYSER_H
#define TOOL_ANALYSE_TIME_WAIT_ANALYSER_H

#include "tool/analyse/core/sums.h"
#include "tool/analyse/time/idle_pools.h"

struct thread_waits {
	/* The event that began the thread's open wait. Its thread is NULL if no wait is open. */
	struct event beginning;
	uint32_t site;	 /* of that wait, or 0 */
	int64_t checked; /* the time of the last check, or 0 if the thread has no account */
	int64_t counted; /* until when an open wait has been counted */
};

struct wait_state {
	VECTOR(struct thread_waits) waiters; /* by thread number */
	struct idle_pools pools;
	struct leftover leftover_of_waits;
	int64_t unreturned_waits; /* of the threads that recorded their own end */
};

struct wait_result {
	struct idle_pools pools; /* the state's pools, plus the waits that are still open */
	int64_t idle_time;	 /* of threads in a pool, which does not count as waiting */
	int64_t unreturned_waits;
	int64_t unchecked_time; /* of threads whose account ends before they do */
	bool puts_locks_first;
};

extern const struct analyser wait_analyser;

static inline struct wait_state *wait_state(const struct profile *profile)
{
	return profile->states[MEASURE_WAIT];
}

static inline struct wait_result *wait_result(const struct sums *sums)
{
	return sums->results[MEASURE_WAIT];
}

void summarise_waits(const struct sums *sums, struct summary_writer *summary);

#endif
