/* SPDX-License-Identifier: MIT */
#include "stack/cache/shape_index.h"

uint32_t shape_buckets[SHAPE_MOST_BUCKETS][SHAPE_WAYS] __attribute__((aligned(64)));
unsigned shape_bucket_count __attribute__((aligned(64))) = SHAPE_FEWEST_BUCKETS;

unsigned shape_index_add(uint64_t key, unsigned line)
{
	const uint32_t entry = shape_entry(key, line);
	uint32_t *bucket = shape_bucket(key);
	const unsigned same_key = shape_ways_of(bucket, key);
	const bool is_crowded = shape_ways_are_crowded(same_key);
	uint32_t moving = entry;

	for (unsigned way = 0; way < SHAPE_WAYS; way++) {
		if (load_relaxed(&bucket[way]) == entry)
			return 0;
	}
	for (unsigned way = 0; way < SHAPE_WAYS && (moving || is_crowded); way++) {
		uint32_t older = load_relaxed(&bucket[way]);

		store_relaxed(&bucket[way], moving);
		if (is_crowded && same_key >> way == 1)
			return older % SHAPE_LINES;
		moving = older;
	}
	return 0;
}

void shape_index_make_room(unsigned shape_count)
{
	unsigned count = load_relaxed(&shape_bucket_count);

	if (count == SHAPE_MOST_BUCKETS || shape_count <= count * SHAPE_WAYS / 2 ||
	    !__atomic_compare_exchange_n(&shape_bucket_count, &count, 2 * count, false,
					 __ATOMIC_RELAXED, __ATOMIC_RELAXED))
		return;
	for (unsigned bucket = 0; bucket < count; bucket++) {
		for (unsigned way = 0; way < SHAPE_WAYS; way++) {
			uint32_t entry = load_relaxed(&shape_buckets[bucket][way]);

			if (entry & shape_entry((uint64_t) count << 32, 0)) {
				store_relaxed(&shape_buckets[bucket + count][way], entry);
				store_relaxed(&shape_buckets[bucket][way], 0);
			}
		}
	}
}
