/* SPDX-License-Identifier: MIT */
/*
 * Finds the stacks at which the threads of a pool idle. At such a stack, several threads wait in a
 * call through which work arrives, on average for at least half of the trace.
 */
#ifndef TOOL_ANALYSE_TIME_IDLE_POOLS_H
#define TOOL_ANALYSE_TIME_IDLE_POOLS_H

#include "tool/model/event.h"
#include "tool/model/process.h"

struct waiting_place {
	uint32_t threads;
	double time_waited;
	bool awaits_work; /* otherwise the call sleeps, or waits for a thread, child or signal */
};

/* A zeroed struct is ready for use. */
struct idle_pools {
	VECTOR(struct waiting_place) places; /* by stack */
	struct hash_map seen;		     /* by stack and thread */
	const struct idle_pools *earlier;    /* the waits to which these are added, or NULL */
};

/* Initialises pools so that it adds further waits to those of `earlier`, which stays unchanged. */
void idle_pools_init_from(struct idle_pools *pools, const struct idle_pools *earlier);
void idle_pools_deinit(struct idle_pools *pools);

/* Call this for every wait, selected or not. */
void idle_pools_add(struct idle_pools *pools, const struct event *wait, int64_t duration,
		    const char *call);

bool idle_pools_hold(const struct idle_pools *pools, uint32_t stack, int64_t trace_duration);

/* Like idle_pools_hold, but one thread is enough, and sleeps and joins count too. */
bool idle_threads_wait_at(const struct idle_pools *pools, uint32_t stack, int64_t trace_duration);

/* Whether the function of this name waits for a lock that another thread holds. */
bool is_locking_call(const char *call);

#endif
