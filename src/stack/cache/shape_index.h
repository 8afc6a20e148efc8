/* SPDX-License-Identifier: MIT */
/*
 * A set-associative hash table that maps a key (see shape_key) to the lines of the shapes that were
 * stored under it.
 *
 * Its results are only hints. Threads update it without a lock, so a race can lose or duplicate an
 * entry, and a line may have been reused for another shape.
 */
#ifndef STACK_CACHE_SHAPE_INDEX_H
#define STACK_CACHE_SHAPE_INDEX_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

enum {
	SHAPE_LINE_BITS = 17,
	SHAPE_LINES = 1 << SHAPE_LINE_BITS,
	SHAPE_WAYS = 8,
	SHAPE_FEWEST_BUCKETS = 1 << 7,
	SHAPE_MOST_BUCKETS = 2 * SHAPE_LINES / SHAPE_WAYS,
	/* With more shapes than this under one key, testing them all costs more than a walk. */
	SHAPES_FOR_EACH_KEY = 3,
};

/*
 * An entry holds a line in its low SHAPE_LINE_BITS bits, and a tag from the key in its high bits.
 * An empty entry is 0. Each bucket has its newest entry first.
 */
extern HIDDEN uint32_t shape_buckets[SHAPE_MOST_BUCKETS][SHAPE_WAYS];

/*
 * How many buckets are in use. The number starts small and doubles, so that the index of a program
 * with few stacks stays in the processor's caches.
 */
extern HIDDEN unsigned shape_bucket_count;

static ALWAYS_INLINE uint32_t *shape_bucket(uint64_t key)
{
	return shape_buckets[key >> 32 & (load_relaxed(&shape_bucket_count) - 1)];
}

/*
 * The tag includes the bits of the key that select the bucket in a larger table. The table can
 * therefore grow without knowing the keys.
 */
static ALWAYS_INLINE uint32_t shape_entry(uint64_t key, unsigned line)
{
	return (uint32_t) ((key >> 32) / SHAPE_FEWEST_BUCKETS) << SHAPE_LINE_BITS | line;
}

/* Returns a bit mask of the bucket's entries (its ways) that have the key's tag. */
static ALWAYS_INLINE unsigned shape_ways_of(const uint32_t *bucket, uint64_t key)
{
	unsigned ways = 0;

#pragma GCC unroll 8
	for (int way = SHAPE_WAYS - 1; way >= 0; way--)
		ways = 2 * ways +
		       (load_relaxed(&bucket[way]) - shape_entry(key, 1) < SHAPE_LINES - 1);
	return ways;
}

static ALWAYS_INLINE bool shape_ways_are_crowded(unsigned ways)
{
	return __builtin_popcount(ways) >= SHAPES_FOR_EACH_KEY;
}

static ALWAYS_INLINE unsigned shape_first_line(const uint32_t *bucket, unsigned ways)
{
	return load_relaxed(&bucket[__builtin_ctz(ways)]) % SHAPE_LINES;
}

/*
 * Adds a line under a key. If the key already had SHAPES_FOR_EACH_KEY lines, evicts the oldest and
 * returns it. Otherwise returns 0.
 */
unsigned shape_index_add(uint64_t key, unsigned line);

/* Doubles the number of buckets if so many shapes would fill more than half of the entries. */
void shape_index_make_room(unsigned shape_count);

#endif
