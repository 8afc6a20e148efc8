/* SPDX-License-Identifier: MIT */
/*
 * A profile's answers as they stand. Working them out leaves the profile as it is, so it can go
 * on growing; but they point into it, so use them before it does.
 */
#ifndef TOOL_ANALYSE_SUMS_SUMS_H
#define TOOL_ANALYSE_SUMS_SUMS_H

#include "tool/analyse/select/suppressions.h"
#include "tool/analyse/sums/profile.h"

struct heap_sums {
	const struct heap *heap;
	struct holding leaked;
	int64_t live; /* in bytes */
};

struct sums {
	const struct profile *profile;
	const struct trace_info *trace;
	site_list sites;		/* the profile's, with every quantity filled in */
	VECTOR(struct heap_sums) heaps; /* the highest peak first */
	int64_t totals[QUANTITY_COUNT];
	VECTOR(struct variances) variances; /* by site number, as far as any has samples */
	int64_t undecided_growth;	    /* in bytes an hour */
	int64_t growth_duration;	    /* the longest that a heap was followed for */
	int64_t events_by_root[ROOT_COUNT];
	struct holding kept, suppressed; /* never freed, and not counted as leaks */
	int64_t unjoined_threads;	 /* among the leaks */
	int64_t suppressed_lost;	 /* in bytes */
	int64_t idle_time;		 /* of threads in a pool, which does not count as waiting */
	int64_t lost_of_parents;	 /* in bytes, whose allocations --pid leaves out */
	struct idle_pools pools;	 /* the profile's, with the waits that are still open */
	int64_t unreturned_waits;
	int64_t unchecked_time; /* of threads whose account ends before they do */
	struct leftover leftover_of_mappings;
	uint64_t missing_frees;
	bool may_miss_destructors;
	struct sums *overlooked; /* of the profile's, or NULL */
};

void sums_init(struct sums *sums, const struct profile *profile,
	       const struct suppressions *suppressions);
/* This takes the profile's sites instead of copying them, so the profile can take no more events.
 */
void sums_init_final(struct sums *sums, struct profile *profile,
		     const struct suppressions *suppressions);
void sums_deinit(struct sums *sums);

/* Whether a block of this event's, if it is never freed, is a leak: not kept, and not suppressed.
 */
bool would_be_leak(struct profile *profile, const struct suppressions *suppressions, uint32_t stack,
		   const struct event *event);

/* Whether it is open at the end, and among the leaks or of a process that goes on. */
static inline bool resource_is_left_open(const struct sums *sums, const struct resource *resource)
{
	return resource->is_open && resource->site &&
	       (resource->process->was_left_running ||
		(!resource->process->ended_in_exec &&
		 sums->sites.items[resource->site - 1].sums[LEAKED_BLOCKS]));
}

static inline void sums_add_variance(struct sums *sums, uint32_t site, enum quantity measure,
				     double variance)
{
	if (variance > 0)
		annotation_at(&sums->variances, site)->of[measure] += variance;
}

/* Of one of sums->sites. */
static inline double sums_variance(const struct sums *sums, const struct site *site,
				   enum quantity measure)
{
	size_t number = site - sums->sites.items + 1;

	return number < sums->variances.count ? sums->variances.items[number].of[measure] : 0;
}

/* A part of sums_init, for MEASURE_LIVE and MEASURE_GROWTH. */
void sum_live_blocks(struct sums *sums);

/* Another. */
void sum_lost_blocks(struct sums *sums, const struct suppressions *suppressions,
		     struct ownership *ownership);

#endif
