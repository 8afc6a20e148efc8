/* SPDX-License-Identifier: MIT */
/*
 * Estimates the tracer's overhead for recording one function entry or exit. Many such events follow
 * each other with almost no work between them. So the estimate is the median of the gaps that are
 * close to the shortest gap.
 */
#ifndef TOOL_ANALYSE_TIME_EVENT_COST_H
#define TOOL_ANALYSE_TIME_EVENT_COST_H

#include <stdint.h>

enum {
	GAPS_PER_ESTIMATE = 64
};

/* A zeroed struct is ready for use. */
struct event_cost {
	int64_t gaps[GAPS_PER_ESTIMATE];
	unsigned gap_count;
	int64_t shortest;
	int64_t latest; /* 0 until there is an estimate; it follows the machine's speed */
	int64_t charged, charges;
};

/*
 * gap is the time since the thread's previous entry or exit. Returns the overhead to subtract for
 * this event.
 */
int64_t event_cost_charge(struct event_cost *cost, int64_t gap);

static inline int64_t event_cost_mean(const struct event_cost *cost)
{
	return cost->charges ? cost->charged / cost->charges : 0;
}

#endif
