/* SPDX-License-Identifier: MIT */
/*
 * From a key to the lines at which shapes were kept under it. A race can lose or repeat an entry,
 * and a line may have been used again since.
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
	/* Past so many, trying the shapes of one key costs more than a walk. */
	SHAPES_FOR_EACH_KEY = 3,
};

/* An entry is 0, or a tag above a line. A bucket has its newest first. */
extern HIDDEN uint32_t shape_buckets[SHAPE_MOST_BUCKETS][SHAPE_WAYS];

/* Only so many are in use, so that those of a program with few stacks stay in the caches. */
extern HIDDEN unsigned shape_bucket_count;

static ALWAYS_INLINE uint32_t *shape_bucket(uint64_t key)
{
	return shape_buckets[key >> 32 & (load_relaxed(&shape_bucket_count) - 1)];
}

/* The tag has the bits that will pick the bucket once there are more. */
static ALWAYS_INLINE uint32_t shape_entry(uint64_t key, unsigned line)
{
	return (uint32_t) ((key >> 32) / SHAPE_FEWEST_BUCKETS) << SHAPE_LINE_BITS | line;
}

/* A bit for each way that has the key's tag. */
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

/* Returns the line that the key has lost to make room, or 0. */
unsigned shape_index_add(uint64_t key, unsigned line);

void shape_index_make_room(unsigned shape_count);

#endif
