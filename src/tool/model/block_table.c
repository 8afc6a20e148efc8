/* SPDX-License-Identifier: MIT */
#include "tool/model/block_table.h"

#include <stdlib.h>
#include <string.h>

enum {
	FEWEST_BUCKETS = 8
};

void block_table_deinit(struct block_table *table)
{
	free(table->buckets);
}

struct block_table block_table_copy(const struct block_table *table)
{
	struct block_table copy = *table;

	if (table->buckets)
		copy.buckets = memcpy(hash_table_allocate(table->mask + 1, sizeof(*copy.buckets)),
				      table->buckets, (table->mask + 1) * sizeof(*copy.buckets));
	return copy;
}

static struct block_bucket *next_bucket(const struct block_table *table,
					const struct block_bucket *bucket)
{
	return &table->buckets[(bucket - table->buckets + 1) & table->mask];
}

static void put_at_or_after_home(struct block_table *table, struct block block)
{
	struct block_bucket *bucket = block_table_home(table, block.address);

	for (; !bucket_unused_slots(bucket); bucket = next_bucket(table, bucket))
		bucket->tags += BUCKET_ONE_PASSER;
	block_table_put(table, bucket, block);
}

static void grow(struct block_table *table)
{
	struct block_table old = *table;
	size_t count = old.buckets ? 2 * (old.mask + 1) : FEWEST_BUCKETS;

	*table = (struct block_table){ .buckets = hash_table_allocate(count, sizeof(*old.buckets)),
				       .mask = count - 1,
				       .room = count * BUCKET_SLOTS / 2 };
	for (size_t i = 0; old.buckets && i <= old.mask; i++) {
		for (unsigned slot = 0; slot < BUCKET_SLOTS; slot++) {
			if (old.buckets[i].tags >> 8 * slot & 0x80)
				put_at_or_after_home(table, old.buckets[i].slots[slot]);
		}
	}
	free(old.buckets);
}

void block_table_add(struct block_table *table, struct block block)
{
	if (table->count == table->room)
		grow(table);
	put_at_or_after_home(table, block);
}

struct block_place block_table_find_further(const struct block_table *table, uint64_t address)
{
	struct block_bucket *home = block_table_home(table, address), *bucket = home;
	struct block_place place = { 0 };

	/* In a small table, every bucket can have been passed at one time or another. */
	while (!place.block && bucket->tags >= BUCKET_ONE_PASSER &&
	       (bucket = next_bucket(table, bucket)) != home)
		place = bucket_find(bucket, address);
	place.home = home;
	return place;
}

void block_table_unpass(struct block_table *table, struct block_bucket *home,
			const struct block_bucket *bucket)
{
	for (; home != bucket; home = next_bucket(table, home))
		home->tags -= BUCKET_ONE_PASSER;
}

int64_t block_table_bytes(const struct block_table *table)
{
	uint64_t bytes = 0;

	for (size_t i = 0; table->buckets && i <= table->mask; i++) {
		const struct block_bucket *bucket = &table->buckets[i];

		for (unsigned slot = 0; slot < BUCKET_SLOTS; slot++)
			bytes += bucket->tags >> 8 * slot & 0xff ? bucket->slots[slot].size : 0;
	}
	return (int64_t) (bytes & INT64_MAX / 4);
}
