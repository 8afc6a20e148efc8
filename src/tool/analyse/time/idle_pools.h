/* SPDX-License-Identifier: MIT */
/*
 * Finds the stacks at which a pool's threads idle: several of them wait there, in a call by which
 * work arrives, and on average for at least half of the trace.
 */
#ifndef TOOL_ANALYSE_TIME_IDLE_POOLS_H
#define TOOL_ANALYSE_TIME_IDLE_POOLS_H

#include "tool/model/event.h"
#include "tool/model/process.h"

struct waiting_place {
	uint32_t threads;
	double time_waited;
	bool awaits_work; /* if not, it sleeps or waits for a thread, a child or a signal */
};

/* All zeroes is an empty one. */
struct idle_pools {
	VECTOR(struct waiting_place) places; /* by stack */
	struct hash_map seen;		     /* by stack and thread */
	const struct idle_pools *earlier;    /* that this one goes on from, or NULL */
};

/* So that more waits can be added, and the earlier one stays as it is. */
void idle_pools_init_from(struct idle_pools *pools, const struct idle_pools *earlier);
void idle_pools_deinit(struct idle_pools *pools);

/* Give it every wait, selected or not. */
void idle_pools_add(struct idle_pools *pools, const struct event *wait, int64_t duration,
		    const char *call);

bool idle_pools_hold(const struct idle_pools *pools, uint32_t stack, int64_t trace_duration);

/* Likewise for any number of threads, and for those that sleep or wait for another to end. */
bool idle_threads_wait_at(const struct idle_pools *pools, uint32_t stack, int64_t trace_duration);

/* Whether such a call waits for a lock that another holds. */
bool is_locking_call(const char *call);

#endif
