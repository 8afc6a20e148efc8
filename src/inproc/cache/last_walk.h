/*
 * Walks by way of the thread's previous walk. A walk is a chain of loads that each wait for the
 * last; reading again the words that a past walk read is a set of independent loads, and several
 * times faster. So find how much of the old walk still holds, from its outer end in, and walk only
 * until the new walk joins that part. A dead word can keep its value, which is why a frame is
 * joined only if the new walk arrives at it, and only if every word beyond it is unchanged.
 */
#ifndef INPROC_CACHE_LAST_WALK_H
#define INPROC_CACHE_LAST_WALK_H

#include "inproc/unwind/walk.h"

struct last_walk {
	struct walk *last;
	struct walk *spare;
	unsigned poor_joins; /* in a row, counting those that were not tried */
	struct walk walks[2];
};

static inline size_t last_walk_size(size_t capacity)
{
	return sizeof(struct last_walk) +
	       2 * (capacity * (sizeof(uintptr_t) + sizeof(struct walk_place)) +
		    (capacity + WALK_SPARE_CHECKS) * sizeof(struct walk_check));
}

/* Also forgets the last walk. The memory has last_walk_size(capacity) bytes. */
void last_walk_init(struct last_walk *last_walk, size_t capacity);

/*
 * Leaves in last_walk->last a walk that has ended or has at least limit frames, and returns whether
 * that differs from what was there. limit is at most the capacity.
 */
bool last_walk_update(struct last_walk *last_walk, const struct frame_state *start, unsigned limit,
		      struct signal_stack_pages *known_pages);

/* The same question alone, for a walk that last_walk_update has just left as it was. */
bool last_walk_still_holds(const struct walk *walk, const struct frame_state *start);

#endif
