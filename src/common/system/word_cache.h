/* SPDX-License-Identifier: MIT */
/*
 * A fixed-size map from 64-bit keys to 64-bit values, shared by threads and signal handlers without
 * a lock. Each entry checksums its key with its value, so one that a race has torn matches no key,
 * and costs a recomputation. Reading writes nothing.
 *
 * A key is first looked for at the place that its code address picks, which takes one instruction
 * to work out and keeps neighbours in the code together. Collisions go to a bucket picked by a
 * hash.
 */
#ifndef COMMON_SYSTEM_WORD_CACHE_H
#define COMMON_SYSTEM_WORD_CACHE_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"
#include "common/base/hash.h"

enum {
	WORD_CACHE_DIRECT = 1 << 15,
	WORD_CACHE_BUCKET_BITS = 14,
	WORD_CACHE_WAYS = 4,
};

struct word_cache_entry {
	uint64_t checksum;
	uint64_t value;
};

struct word_cache {
	struct word_cache_entry direct[WORD_CACHE_DIRECT];
	struct word_cache_entry buckets[1 << WORD_CACHE_BUCKET_BITS][WORD_CACHE_WAYS];
} __attribute__((aligned(64)));

static ALWAYS_INLINE struct word_cache_entry *word_cache_home(struct word_cache *cache,
							      uintptr_t address)
{
	/* The same as direct[address / 4 % WORD_CACHE_DIRECT], in a form that needs no shift. */
	return (void *) ((uint32_t *) cache->direct + (address & (WORD_CACHE_DIRECT - 1) << 2));
}

static ALWAYS_INLINE struct word_cache_entry *word_cache_bucket(struct word_cache *cache,
								uint64_t key)
{
	return cache->buckets[key * HASH_KEY_0 >> (64 - WORD_CACHE_BUCKET_BITS)];
}

static ALWAYS_INLINE bool word_cache_match(const struct word_cache_entry *entry, uint64_t key,
					   uint64_t *ret)
{
	*ret = load_relaxed(&entry->value);
	return (load_relaxed(&entry->checksum) ^ *ret * HASH_KEY_0) == key;
}

static inline void word_cache_fill(struct word_cache_entry *entry, uint64_t key, uint64_t value)
{
	store_relaxed(&entry->value, value);
	store_relaxed(&entry->checksum, key ^ value * HASH_KEY_0);
}

static ALWAYS_INLINE bool word_cache_get(struct word_cache *cache, uintptr_t address, uint64_t salt,
					 uint64_t *ret)
{
	uint64_t key = address ^ salt;
	const struct word_cache_entry *bucket;

	/* Junk on a stack can be our own salt, and would match an empty entry. */
	if (unlikely(!key))
		return false;
	if (likely(word_cache_match(word_cache_home(cache, address), key, ret)))
		return true;
	bucket = word_cache_bucket(cache, key);
	for (int way = 0; way < WORD_CACHE_WAYS; way++) {
		if (word_cache_match(&bucket[way], key, ret))
			return true;
	}
	return false;
}

static inline void word_cache_put(struct word_cache *cache, uintptr_t address, uint64_t salt,
				  uint64_t value)
{
	static unsigned evictions;
	uint64_t key = address ^ salt;
	struct word_cache_entry *home = word_cache_home(cache, address);
	struct word_cache_entry *bucket = word_cache_bucket(cache, key);
	struct word_cache_entry *entry = home;

	for (int way = 0; way < WORD_CACHE_WAYS && load_relaxed(&entry->checksum); way++)
		entry = &bucket[way];
	if (load_relaxed(&entry->checksum)) {
		unsigned victim =
			__atomic_fetch_add(&evictions, 1, __ATOMIC_RELAXED) % (WORD_CACHE_WAYS + 1);

		entry = victim < WORD_CACHE_WAYS ? &bucket[victim] : home;
	}
	word_cache_fill(entry, key, value);
}

#endif
