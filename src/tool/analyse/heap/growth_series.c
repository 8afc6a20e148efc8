/* SPDX-License-Identifier: MIT */
#include "tool/analyse/heap/growth_series.h"

#include <math.h>

static struct growth_slice merge(struct growth_slice a, struct growth_slice b)
{
	return (struct growth_slice){
		.change = a.change + b.change,
		.allocated = a.allocated + b.allocated,
		.low = fmin(a.allocated > 0 ? a.low : INFINITY,
			    b.allocated > 0 ? a.change + b.low : INFINITY),
		.squares_held = a.squares_held + b.squares_held,
		.squares_freed = a.squares_freed + b.squares_freed,
	};
}

void growth_series_widen(struct growth_series *series, int64_t time)
{
	for (; time >> series->width_bits >= GROWTH_SLICES; series->width_bits++) {
		for (unsigned i = 0; i < GROWTH_SLICES; i += 2) {
			struct growth_slice both = merge(series->slices[i], series->slices[i + 1]);

			series->slices[i] = series->slices[i + 1] = (struct growth_slice){ 0 };
			series->slices[i / 2] = both;
		}
	}
}

void growth_series_add(struct growth_series *series, int64_t time, int64_t bytes, float miss)
{
	float square = (float) bytes * (float) bytes;
	struct growth_slice *slice;

	time = time > 0 ? time : 0;
	growth_series_widen(series, time);
	series->miss = fmaxf(series->miss, miss);
	slice = &series->slices[time >> series->width_bits];
	slice->change += (double) bytes;
	if (bytes > 0) {
		slice->low = slice->allocated > 0 ? fmin(slice->low, slice->change) : slice->change;
		slice->allocated += (double) bytes;
		slice->squares_held += square;
	} else {
		slice->squares_held -= square;
		slice->squares_freed += square;
	}
}
