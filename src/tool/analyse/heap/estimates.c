/* SPDX-License-Identifier: MIT */
#include "tool/analyse/heap/estimates.h"

#include <math.h>

#define DEVIATIONS 1.96
/* An amount that is worth this many samples gets none in one recording of 20. */
#define UNSEEN_SAMPLES 3
#define LARGEST_ERROR 1e18

int64_t error_of_variance(double variance)
{
	return llround(fmin(ceil(DEVIATIONS * sqrt(fmax(variance, 0))), LARGEST_ERROR));
}

static double worth_of_a_sample(const struct sums *sums, enum quantity measure)
{
	double interval = sums->trace->sample_interval;
	double count = (double) sums->totals[MEASURE_ALLOCATIONS];

	if (!is_sampled(sums, measure))
		return 0;
	/* Growth is taken over about three quarters of the time. */
	if (measure == MEASURE_GROWTH)
		return interval * 3.6e12 /
		       (0.75 * (double) (heap_result(sums)->growth_duration ?: 1));
	if (measures[measure]->unit == UNIT_COUNT && count > 0)
		return interval / ((double) sums->totals[MEASURE_BYTES] / count + 1);
	return interval;
}

double variance_of_total(const struct sums *sums, enum quantity measure)
{
	double variance;

	if (!is_estimate(sums, measure))
		return 0;
	variance = pow(UNSEEN_SAMPLES * worth_of_a_sample(sums, measure) / DEVIATIONS, 2);
	vector_for_each(site, &sums->sites)
		variance += sums_variance(sums, site, measure);
	return variance;
}
