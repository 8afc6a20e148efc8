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
	 * The lowest change so far, taken just after each allocation. A block that is resized is
	 * first freed, and that moment is no low.
	 */
	double low;
	/* Sums of the squares of the blocks' sizes: with frees taken off, and of the frees alone.
	 */
	float squares_held, squares_freed;
};

/* Times are in nanoseconds from the start of the heap's record. All zeroes is an empty series. */
struct growth_series {
	unsigned width_bits;
	float miss; /* the highest chance that sampling had of passing one of its blocks over */
	struct growth_slice slices[GROWTH_SLICES];
};

void growth_series_add(struct growth_series *series, int64_t time, int64_t bytes, float miss);

/* Merges neighbouring slices until the time falls in the last one or before it. */
void growth_series_widen(struct growth_series *series, int64_t time);

#endif
