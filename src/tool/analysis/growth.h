/*
 * Tells whether the live bytes of one stack keep growing, and how fast. doc/sampling.md gives the
 * rules.
 */
#ifndef TOOL_ANALYSIS_GROWTH_H
#define TOOL_ANALYSIS_GROWTH_H

#include <stdint.h>

enum {
	GROWTH_SLICES = 32
};

struct growth_slice {
	double change;
	double moment; /* the sum of each change times its time, which gives the slice's mean */
	double allocated;
	/* Sums of the squares of the blocks' sizes: with frees taken off, and with frees added. */
	float squares_held, squares_moved;
};

/* Times are in nanoseconds from the start of the heap's record. All zeroes is an empty one. */
struct growth_series {
	unsigned width_bits;
	float miss; /* the highest among its samples */
	struct growth_slice slices[GROWTH_SLICES];
};

/* In bytes an hour. */
struct growth {
	double rate;
	double undecided; /* a rise that is levelling off, or is too recent to judge */
	double variance;
};

void growth_series_add(struct growth_series *series, int64_t time, int64_t bytes, float miss);
struct growth growth_of(const struct growth_series *series, int64_t duration);

#endif
