/* SPDX-License-Identifier: MIT */
/*
 * A fixed-size cache from code addresses to 64-bit values, which threads and signal handlers share
 * without a lock. The key is the address XORed with a salt. Changing the salt therefore invalidates
 * all the entries that were stored with the old one.
 *
 * An entry holds its value, and a checksum of the key and the value. If racing writers tear an
 * entry, it matches no key, and the caller just computes the value again. Lookups write nothing.
 *
 * A lookup first tries the address's "home" in a direct-mapped table. That index takes one
 * instruction to compute, and gives nearby addresses nearby entries. Keys that collide there go to
 * a set-associative table, indexed by a hash.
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

	/* A garbage word on a stack can equal the salt. Its key, 0, would match an empty entry. */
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
