/* SPDX-License-Identifier: MIT */
#include "tool/analyse/time/event_cost.h"

#include <stdlib.h>

enum {
	/* In nanoseconds. A longer gap is the program's, however regular it is. */
	HIGHEST_COST = 20000,
	/* How far above the shortest gap the tracer alone can be, on a busy machine. */
	SPREAD = 3,
};

static int compare_gaps(const void *left, const void *right)
{
	int64_t a = *(const int64_t *) left, b = *(const int64_t *) right;

	return (a > b) - (a < b);
}

int64_t event_cost_charge(struct event_cost *cost, int64_t gap)
{
	if (gap > 0 && gap <= HIGHEST_COST) {
		if (!cost->shortest || gap < cost->shortest)
			cost->shortest = gap;
		if (gap <= SPREAD * cost->shortest)
			cost->gaps[cost->gap_count++] = gap;
	}
	if (cost->gap_count == GAPS_PER_ESTIMATE) {
		qsort(cost->gaps, GAPS_PER_ESTIMATE, sizeof(*cost->gaps), compare_gaps);
		cost->latest = cost->gaps[GAPS_PER_ESTIMATE / 2 - 1];
		cost->gap_count = 0;
	}
	cost->charged += cost->latest;
	cost->charges += cost->latest > 0;
	return cost->latest;
}
