/* SPDX-License-Identifier: MIT */
/*
 * A hash table of the live blocks, by address. A report spends much of its time here. So the table
 * has buckets, and a lookup compares all of a bucket's tags at once. A probe of single slots would
 * cause a branch misprediction at almost every lookup.
 *
 * An address's "home" is the bucket that its hash selects. If the home is full, the block goes to a
 * later bucket, and counts as a "passer" of each full bucket on the way.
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
	uint32_t thread; /* the number of the thread that allocated the block */
};

enum {
	BUCKET_SLOTS = 5,
	BUCKET_TAG_BITS = 8 * BUCKET_SLOTS,
};

#define BUCKET_EACH_TAG UINT64_C(0x0101010101)
#define BUCKET_ONE_PASSER (UINT64_C(1) << BUCKET_TAG_BITS)

/* A bucket fills two cache lines. */
struct block_bucket {
	/*
	 * The low bytes hold one tag for each slot. A tag is 0 for an unused slot. Otherwise it is
	 * 0x80 plus seven bits of the address's hash. The bits above the tags count the bucket's
	 * passers.
	 */
	uint64_t tags;
	struct block slots[BUCKET_SLOTS];
};

/* A zeroed table is empty. */
struct block_table {
	struct block_bucket *buckets;
	size_t mask, count;
	size_t room; /* the table grows when it has this many blocks */
};

/* Where a block was found. The pointers are valid until the table changes. */
struct block_place {
	struct block *block; /* NULL if there is none */
	struct block_bucket *bucket, *home;
	unsigned slot;
};

void block_table_deinit(struct block_table *table);

/* The table must not already hold a block with this address. */
void block_table_add(struct block_table *table, struct block block);

int64_t block_table_bytes(const struct block_table *table);

/* Runs the statement that follows for each block, in no order. break does not leave the loop. */
#define block_table_for_each(item, table) \
	for (struct block_bucket *bucket_ = (table)->buckets; \
	     bucket_ && bucket_ <= (table)->buckets + (table)->mask; bucket_++) \
		for (uint64_t used_ = bucket_->tags & BUCKET_EACH_TAG << 7; used_; \
		     used_ &= used_ - 1) \
			for (struct block * (item) = &bucket_->slots[__builtin_ctzll(used_) / 8]; \
			     (item); (item) = NULL)

struct block_table block_table_copy(const struct block_table *table);

/* The slow paths of the inline functions below. */
struct block_place block_table_find_further(const struct block_table *table, uint64_t address);
void block_table_unpass(struct block_table *table, struct block_bucket *home,
			const struct block_bucket *bucket);

static inline uint64_t block_tag(uint64_t hash)
{
	return hash >> 57 | 0x80;
}

/*
 * Returns a mask with the top bit set in each tag that equals the address's tag. Rarely the next
 * tag's bit is set too, so the caller must compare the addresses.
 */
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

/*
 * The fast path of adding. It returns false, and does nothing, unless the home bucket has room and
 * shows that the address is new.
 */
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

/*
 * The fast path of removing. It returns false, and does nothing, unless the block is in the first
 * matching slot of its home bucket.
 */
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

/*
 * Most of a lookup's time is spent waiting for memory. This must be inlined, because gcc removes a
 * call of a function that only prefetches.
 */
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
