/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/heap/sample_set.h"

#include "common/base/hash.h"
#include "common/system/system.h"

/*
 * An address goes into the first level whose bucket has room, and never moves. Each level is four
 * times as large as the last, and is mapped when it is first needed.
 */
enum {
	LEVELS = 9,
	FIRST_LEVEL_BITS = 8,
	BUCKET_WAYS = 8,
};

/* Stored in place of an address while its sample is being written. */
#define BUSY ((uintptr_t) 1)

struct sample_bucket {
	uintptr_t blocks[BUCKET_WAYS];
	struct sample samples[BUCKET_WAYS];
};

uint8_t sample_filter[UINT16_MAX + 1];
static void *levels[LEVELS];

static size_t buckets_in(unsigned level)
{
	return (size_t) 1 << (FIRST_LEVEL_BITS + 2 * level);
}

static struct sample_bucket *bucket_of(struct sample_bucket *buckets, unsigned level,
				       uintptr_t block)
{
	return &buckets[hash_pair(block, level) & (buckets_in(level) - 1)];
}

static bool replace(uintptr_t *place, uintptr_t expected, uintptr_t wanted)
{
	return load_relaxed(place) == expected &&
	       __atomic_compare_exchange_n(place, &expected, wanted, false, __ATOMIC_ACQ_REL,
					   __ATOMIC_RELAXED);
}

static void count_in_filter(uintptr_t block, int change)
{
	uint8_t *count = sample_filter_count(block), seen = load_relaxed(count);

	while (seen != UINT8_MAX &&
	       !__atomic_compare_exchange_n(count, &seen, seen + change, true, __ATOMIC_RELAXED,
					    __ATOMIC_RELAXED))
		continue;
}

static bool add_to_bucket(struct sample_bucket *bucket, uintptr_t block,
			  const struct sample *sample)
{
	for (unsigned way = 0; way < BUCKET_WAYS; way++) {
		if (replace(&bucket->blocks[way], 0, BUSY)) {
			bucket->samples[way] = *sample;
			count_in_filter(block, 1);
			__atomic_store_n(&bucket->blocks[way], block, __ATOMIC_SEQ_CST);
			return true;
		}
	}
	return false;
}

bool sample_set_add(uintptr_t block, const struct sample *sample)
{
	struct sample stale;

	/*
	 * The address is still in the set if its previous block was freed without passing a hook.
	 */
	if (sample_set_may_hold(block))
		sample_set_remove(block, &stale);
	for (unsigned level = 0; level < LEVELS; level++) {
		struct sample_bucket *buckets = load_acquire(&levels[level]);

		if (!buckets)
			buckets = pages_map_once(&levels[level],
						 buckets_in(level) * sizeof(*buckets));
		if (!buckets)
			return false;
		if (add_to_bucket(bucket_of(buckets, level, block), block, sample))
			return true;
	}
	return false;
}

static bool vacate(uintptr_t *place, uintptr_t block)
{
	if (block <= BUSY || !replace(place, block, 0))
		return false;
	count_in_filter(block, -1);
	return true;
}

bool sample_set_remove(uintptr_t block, struct sample *ret)
{
	struct sample_bucket *buckets;

	for (unsigned level = 0;
	     block > BUSY && level < LEVELS && (buckets = load_acquire(&levels[level])); level++) {
		struct sample_bucket *bucket = bucket_of(buckets, level, block);

		for (unsigned way = 0; way < BUCKET_WAYS; way++) {
			if (load_acquire(&bucket->blocks[way]) == block) {
				*ret = bucket->samples[way];
				return vacate(&bucket->blocks[way], block);
			}
		}
	}
	return false;
}

void sample_set_visit(void (*visit)(uintptr_t block, const struct sample *sample))
{
	struct sample_bucket *buckets;

	for (unsigned level = 0; level < LEVELS && (buckets = load_acquire(&levels[level]));
	     level++) {
		for (size_t i = 0; i < buckets_in(level) * BUCKET_WAYS; i++) {
			struct sample_bucket *bucket = &buckets[i / BUCKET_WAYS];
			uintptr_t block = load_acquire(&bucket->blocks[i % BUCKET_WAYS]);
			struct sample copy;

			if (block <= BUSY)
				continue;
			copy = bucket->samples[i % BUCKET_WAYS];
			copy.stack = load_acquire(&bucket->samples[i % BUCKET_WAYS].stack);
			visit(block, &copy);
		}
	}
}

static void forget(uintptr_t block, const struct sample *sample)
{
	struct sample removed;

	(void) sample;
	sample_set_remove(block, &removed);
}

void sample_set_clear(void)
{
	sample_set_visit(forget);
}
