/* SPDX-License-Identifier: MIT */
/* How far off an estimate may be. The truth is within the error 19 times in 20. */
#ifndef TOOL_ANALYSE_HEAP_ESTIMATES_H
#define TOOL_ANALYSE_HEAP_ESTIMATES_H

#include "tool/analyse/heap/heap_analyser.h"

static inline bool is_sampled(const struct sums *sums, enum quantity measure)
{
	return sums->trace->sample_interval && measure_is(measure, IS_OF_HEAP) &&
	       !profile_counts_resources(sums->profile);
}

/* A rate of growth has an error even if every block was recorded. */
static inline bool is_estimate(const struct sums *sums, enum quantity measure)
{
	return is_sampled(sums, measure) ||
	       (measure_is(measure, IS_RATE) && profile_follows_growth(sums->profile));
}

int64_t error_of_variance(double variance);

/* The variance of a total, which also allows for stacks that got no sample. 0 if it is exact. */
double variance_of_total(const struct sums *sums, enum quantity measure);

#endif
