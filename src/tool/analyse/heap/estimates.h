/* SPDX-License-Identifier: MIT */
/* The margin of error of an estimate. The true value is within that margin 19 times in 20. */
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

/*
 * Returns the variance of a total, or 0 if the total is exact. It allows for stacks that got no
 * sample.
 */
double variance_of_total(const struct sums *sums, enum quantity measure);

#endif
