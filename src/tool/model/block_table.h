/* SPDX-License-Identifier: MIT */
/*
 * Live blocks by address. A report spends much of its time here, so a lookup compares all of a
 * bucket's tags at once: the processor could not guess how far a probe of single slots would go.
 */
#ifndef TOOL_MODEL_BLOCK_TABLE_H
#define TOOL_MODEL_BLOCK_TABLE_H

#include <stdbool.h>

#include "common/base/compiler.h"
#include "tool/base/util/hash_map.h"

struct block {
	uint64_t address;
	int64_t size;
	uint32_t account;
	uint32_t thread; /* the number of the one that allocated it */
};

enum {
	BUCKET_SLOTS = 5,
	BUCKET_TAG_BITS = 8 * BUCKET_SLOTS,
};

#define BUCKET_EACH_TAG UINT64_C(0x0101010101)
#define BUCKET_ONE_PASSER (UINT64_C(1) << BUCKET_TAG_BITS)

/* Two cache lines. */
struct block_bucket {
	/*
	 * A byte for each slot: 0 if it is unused, or else its top bit and seven of the hash. Above
	 * them is the count of blocks that found this bucket full, and lie further on.
	 */
	uint64_t tags;
	struct block slots[BUCKET_SLOTS];
};

/* All zeroes is an empty one. */
struct block_table {
	struct block_bucket *buckets;
	size_t mask, count;
	size_t room; /* it grows at this count */
};

/* Where a block was found. It lasts until the table changes. */
struct block_place {
	struct block *block; /* NULL if there is none */
	struct block_bucket *bucket, *home;
	unsigned slot;
};

void block_table_deinit(struct block_table *table);

/* The table must not have its address yet. */
void block_table_add(struct block_table *table, struct block block);

int64_t block_table_bytes(const struct block_table *table);

/* The rare parts of what follows. */
struct block_place block_table_find_further(const struct block_table *table, uint64_t address);
void block_table_unpass(struct block_table *table, struct block_bucket *home,
			const struct block_bucket *bucket);

static inline uint64_t block_tag(uint64_t hash)
{
	return hash >> 57 | 0x80;
}

/* The top bit of each used slot whose tag is the address's, and rarely of the one after it. */
static ALWAYS_INLINE uint64_t bucket_matches(const struct block_bucket *bucket, uint64_t address)
{
	uint64_t differences = bucket->tags ^ block_tag(hash_number(address)) * BUCKET_EACH_TAG;

	return (differences - BUCKET_EACH_TAG) & ~differences & BUCKET_EACH_TAG << 7;
}

static ALWAYS_INLINE struct block_place bucket_find(struct block_bucket *bucket, uint64_t address)
{
	for (uint64_t matches = bucket_matches(bucket, address); matches; matches &= matches - 1) {
		unsigned slot = __builtin_ctzll(matches) / 8;

		if (likely(bucket->slots[slot].address == address))
			return (struct block_place){ &bucket->slots[slot], bucket, bucket, slot };
	}
	return (struct block_place){ 0 };
}

static inline struct block_bucket *block_table_home(const struct block_table *table,
						    uint64_t address)
{
	return &table->buckets[hash_number(address) & table->mask];
}

static ALWAYS_INLINE struct block_place block_table_find(const struct block_table *table,
							 uint64_t address)
{
	struct block_bucket *home;
	struct block_place place;

	if (unlikely(!table->buckets))
		return (struct block_place){ 0 };
	home = block_table_home(table, address);
	place = bucket_find(home, address);
	return place.block || likely(home->tags < BUCKET_ONE_PASSER)
		       ? place
		       : block_table_find_further(table, address);
}

static inline uint64_t bucket_unused_slots(const struct block_bucket *bucket)
{
	return ~bucket->tags & BUCKET_EACH_TAG << 7;
}

/* The bucket must have an unused slot. */
static ALWAYS_INLINE void block_table_put(struct block_table *table, struct block_bucket *bucket,
					  struct block block)
{
	unsigned slot = (unsigned) __builtin_ctzll(bucket_unused_slots(bucket)) / 8;

	bucket->tags |= block_tag(hash_number(block.address)) << 8 * slot;
	bucket->slots[slot] = block;
	table->count++;
}

static ALWAYS_INLINE void block_table_remove(struct block_table *table, struct block_place place)
{
	place.bucket->tags &= ~(UINT64_C(0xff) << 8 * place.slot);
	if (unlikely(place.bucket != place.home))
		block_table_unpass(table, place.home, place.bucket);
	table->count--;
}

/* Adds the block if its home alone shows that the address is new, and has room for it. */
static ALWAYS_INLINE bool block_table_add_at_home(struct block_table *table, struct block block)
{
	struct block_bucket *home;

	if (unlikely(table->count == table->room))
		return false;
	home = block_table_home(table, block.address);
	if (unlikely(home->tags >= BUCKET_ONE_PASSER || bucket_matches(home, block.address) ||
		     !bucket_unused_slots(home)))
		return false;
	block_table_put(table, home, block);
	return true;
}

/* Likewise, this removes a block only if it is the first that its home's tags point to. */
static ALWAYS_INLINE bool block_table_take_at_home(struct block_table *table, uint64_t address,
						   struct block *ret)
{
	struct block_bucket *home;
	uint64_t matches;
	unsigned slot;

	if (unlikely(!table->buckets))
		return false;
	home = block_table_home(table, address);
	matches = bucket_matches(home, address);
	if (unlikely(!matches))
		return false;
	slot = (unsigned) __builtin_ctzll(matches) / 8;
	if (unlikely(home->slots[slot].address != address))
		return false;
	*ret = home->slots[slot];
	block_table_remove(table, (struct block_place){ ret, home, home, slot });
	return true;
}

/* Most of a lookup's time is spent waiting for memory. gcc drops a call that only prefetches. */
static ALWAYS_INLINE void block_table_prefetch(const struct block_table *table, uint64_t address)
{
	/* A small table stays in the cache. */
	if (table->mask >= 1024) {
		const char *home = (const char *) block_table_home(table, address);

		__builtin_prefetch(home);
		__builtin_prefetch(home + sizeof(struct block_bucket) / 2);
	}
}

#endif
