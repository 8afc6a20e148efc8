/* SPDX-License-Identifier: MIT */
/*
 * Sums one measure separately for each stretch of --between. stretch_ranking.h ranks the results.
 */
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
	uint32_t outer; /* the number of the enclosing stretch in the same thread, or 0 */
	uint32_t first_segment, last_segment;
	bool has_ended; /* if not, end is the end of the trace */
};

typedef VECTOR(struct stretch) stretch_list;

/*
 * Each opening or closing event cuts its thread's time into segments. An event is counted once, for
 * its segment, however many stretches are open. A stretch's value is then the sum of consecutive
 * segments of its thread.
 */
struct segment {
	uint32_t thread;
	uint32_t innermost, depth; /* the innermost covering stretch, and how many there are */
	uint32_t site;		   /* for most of its events, or 0 */
};

struct thread_stretches {
	uint32_t segment; /* the current one's number, or 0 outside any stretch */
	uint32_t innermost, depth;
};

/* This takes memory in proportion to the number of stretches. */
struct stretch_profile {
	struct profile profile; /* must be first; a site's part is its segment's number */
	enum quantity measure;
	const struct suppressions *suppressions;
	stretch_list stretches; /* number N is at N - 1, as with segments */
	VECTOR(struct segment) segments;
	VECTOR(struct thread_stretches) threads; /* by number */
	struct hash_map exclusions;		 /* caches the answers of the measure's excludes */
	struct hash_map other_sites;

	struct ledger_observer ledger_observer;
	VECTOR(int64_t) held;	     /* the live bytes of each stretch in each heap */
	struct hash_map held_by_key; /* index + 1 */
	bool misses_peaks;
};

/* A site with this group adds to the other columns, but not to the measure. */
#define SITE_SET_ASIDE 1

void stretch_profile_init(struct stretch_profile *profile, const struct trace_info *trace,
			  const struct selection *selection, enum quantity measure,
			  const struct suppressions *suppressions);
void stretch_profile_deinit(struct stretch_profile *profile);

#endif
