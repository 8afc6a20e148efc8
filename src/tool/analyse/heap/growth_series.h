/* SPDX-License-Identifier: MIT */
/* The live bytes of one stack over time, in a fixed amount of memory. */
#ifndef TOOL_ANALYSE_HEAP_GROWTH_SERIES_H
#define TOOL_ANALYSE_HEAP_GROWTH_SERIES_H

#include <stdint.h>

enum {
	GROWTH_SLICES = 32
};

struct growth_slice {
	double change, allocated;
	/*
	 * The lowest value of change so far. It is taken just after each allocation, because a
	 * realloc first frees its block, and that moment is not a real low.
	 */
	double low;
	/*
	 * Sums of the squares of block sizes. The first adds allocations and subtracts frees. The
	 * second adds only frees.
	 */
	float squares_held, squares_freed;
};

/* Times are in nanoseconds since the heap's first recorded allocation. A zeroed series is empty. */
struct growth_series {
	unsigned width_bits;
	float miss; /* the highest probability that sampling would miss one of these blocks */
	struct growth_slice slices[GROWTH_SLICES];
};

void growth_series_add(struct growth_series *series, int64_t time, int64_t bytes, float miss);

/* Merges neighbouring slices until the time falls in the last one or before it. */
void growth_series_widen(struct growth_series *series, int64_t time);

#endif
