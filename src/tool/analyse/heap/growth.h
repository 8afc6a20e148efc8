/* SPDX-License-Identifier: MIT */
/*
 * Tells whether the live bytes of one stack keep growing, and how fast. doc/sampling.md gives the
 * rules.
 */
#ifndef TOOL_ANALYSE_HEAP_GROWTH_H
#define TOOL_ANALYSE_HEAP_GROWTH_H

#include <stdbool.h>

#include "tool/analyse/heap/growth_series.h"

/* In bytes an hour. At most one of the rate and the undecided rate is above zero. */
struct growth {
	double rate;
	double undecided; /* a rise that may be a leak, and may be a heap that is filling up */
	double variance;
};

/* If the process has exited, the blocks that it freed while exiting are ignored. */
struct growth growth_of(const struct growth_series *series, int64_t duration, bool has_exited);

#endif
