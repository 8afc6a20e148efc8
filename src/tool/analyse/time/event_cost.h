/* SPDX-License-Identifier: MIT */
/*
 * What the tracer takes for an entry or an exit. Many of a thread's follow each other with next to
 * no work between them, so the cost is the median of the gaps that are close to the shortest.
 */
#ifndef TOOL_ANALYSE_TIME_EVENT_COST_H
#define TOOL_ANALYSE_TIME_EVENT_COST_H

#include <stdint.h>

enum {
	GAPS_PER_ESTIMATE = 64
};

/* All zeroes is a new one. */
struct event_cost {
	int64_t gaps[GAPS_PER_ESTIMATE];
	unsigned gap_count;
	int64_t shortest;
	int64_t latest; /* 0 until there is an estimate; it follows the machine's speed */
	int64_t charged, charges;
};

/* Takes the time since the thread's last such event, and returns what this one costs. */
int64_t event_cost_charge(struct event_cost *cost, int64_t gap);

static inline int64_t event_cost_mean(const struct event_cost *cost)
{
	return cost->charges ? cost->charged / cost->charges : 0;
}

#endif
