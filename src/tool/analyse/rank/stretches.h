/* SPDX-License-Identifier: MIT */
/* Follows one measure for each stretch of --between. stretch_ranking.h reads it. */
#ifndef TOOL_ANALYSE_RANK_STRETCHES_H
#define TOOL_ANALYSE_RANK_STRETCHES_H

#include "tool/analyse/core/sums.h"

enum {
	/* Peaks cannot be summed, so each change is passed to this many stretches at most. */
	MOST_OVERLAPPING_PEAKS = 256
};

struct stretch {
	const struct thread *thread;
	int64_t start, end;
	int64_t value, peak;
	uint32_t number; /* as a selector counts them */
	uint32_t group, event;
	uint32_t outer; /* the number of its thread's latest that was open when it began, or 0 */
	uint32_t first_segment, last_segment;
	bool has_ended; /* if not, its end is the trace's */
};

typedef VECTOR(struct stretch) stretch_list;

/*
 * Each opening and closing cuts its thread's time. An event is counted once, for its segment,
 * however many stretches are open; and a stretch is the sum of a run of its thread's segments.
 */
struct segment {
	uint32_t thread;
	uint32_t innermost, depth; /* the latest stretch that covers it, and how many do */
	uint32_t site;		   /* for most of its events, or 0 */
};

struct thread_stretches {
	uint32_t segment; /* the current one's number, or 0 outside any stretch */
	uint32_t innermost, depth;
};

/* It takes memory in proportion to the number of stretches. */
struct stretch_profile {
	struct profile profile; /* first; a site's part is its segment's number */
	enum quantity measure;
	const struct suppressions *suppressions;
	stretch_list stretches; /* number N is at N - 1, as with segments */
	VECTOR(struct segment) segments;
	VECTOR(struct thread_stretches) threads; /* by number */
	struct hash_map exclusions;		 /* caches the answers of the measure's excludes */
	struct hash_map other_sites;

	struct ledger_observer ledger_observer;
	VECTOR(int64_t) held;	     /* by each stretch in each heap */
	struct hash_map held_by_key; /* index + 1 */
	bool misses_peaks;
};

/* The group of a site that adds to the other columns, and not to the measure. */
#define SITE_SET_ASIDE 1

void stretch_profile_init(struct stretch_profile *profile, const struct trace_info *trace,
			  const struct selection *selection, enum quantity measure,
			  const struct suppressions *suppressions);
void stretch_profile_deinit(struct stretch_profile *profile);

#endif
