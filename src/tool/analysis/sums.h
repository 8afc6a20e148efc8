/*
 * A profile's answers as they stand. Working them out leaves the profile as it is, so it can go
 * on growing; but they point into it, so use them before it does.
 */
#ifndef TOOL_ANALYSIS_SUMS_H
#define TOOL_ANALYSIS_SUMS_H

#include "tool/analysis/profile.h"
#include "tool/select/suppressions.h"

struct heap_sums {
	const struct heap *heap;
	struct holding leaked;
};

struct sums {
	const struct profile *profile;
	const struct recording *recording;
	VECTOR(struct site) sites;	/* the profile's, with every quantity filled in */
	VECTOR(struct heap_sums) heaps; /* the highest peak first */
	int64_t totals[QUANTITY_COUNT];
	int64_t events_by_root[ROOT_COUNT];
	struct holding kept, suppressed; /* never freed, and not counted as leaks */
	int64_t unjoined_threads;	 /* among the leaks */
	int64_t suppressed_lost;	 /* in bytes */
	uint64_t missing_frees;
	bool may_miss_destructors;
	struct sums *overlooked; /* of the profile's, or NULL */
};

void sums_init(struct sums *sums, const struct profile *profile,
	       const struct suppressions *suppressions);
void sums_deinit(struct sums *sums);

/* Whether a block of this event's, if it is never freed, is a leak: not kept, and not suppressed.
 */
bool would_be_leak(struct profile *profile, const struct suppressions *suppressions, uint32_t stack,
		   const struct event *event);

/* A part of sums_init. */
void sum_lost_blocks(struct sums *sums, const struct suppressions *suppressions,
		     struct ownership *ownership);

#endif
