/* SPDX-License-Identifier: MIT */
/* The table of live blocks against a plain array, with addresses that crowd into few buckets. */
#include "tool/model/block_table.h"

#include <stdbool.h>

#include "../../seeded.h"
#include "../../unit.h"

enum {
	STEPS = 100000,
	MOST_ADDRESSES = 600,
};

/* Bits of the hash that are all set: the last buckets, so that blocks wrap round, and one tag. */
static const struct {
	unsigned addresses;
	uint64_t shared_bits;
} crowds[] = {
	{ MOST_ADDRESSES, 0 },
	{ MOST_ADDRESSES, 0xfc },
	{ 30, 0x6 },
	{ 30, 0x7 | UINT64_C(0x7e) << 57 },
};

static void check_nothing_is_left(const struct block_table *table)
{
	ck_assert_uint_eq(table->count, 0);
	for (size_t i = 0; i <= table->mask; i++)
		ck_assert_uint_eq(table->buckets[i].tags, 0);
}

START_TEST(table_has_just_the_blocks_that_were_added_and_not_removed)
{
	const unsigned count = crowds[_i].addresses;
	struct block blocks[MOST_ADDRESSES] = { 0 };
	struct block_table table = { 0 };
	uint64_t seed = _i;
	unsigned displaced = 0;

	ck_assert(count > 0 && count <= MOST_ADDRESSES);
	for (unsigned i = 0; i < count; i++) {
		do
			blocks[i].address = seeded_next(&seed);
		while (~hash_number(blocks[i].address) & crowds[_i].shared_bits);
	}
	for (unsigned step = 0; step < STEPS + count; step++) {
		const bool is_emptying = step >= STEPS;
		struct block *block =
			&blocks[is_emptying ? step - STEPS : seeded_below(&seed, count)];
		struct block_place place = block_table_find(&table, block->address);

		if ((place.block ? place.block->size : 0) != block->size)
			ck_abort_msg("wrong block at step %u", step);
		displaced += place.block && place.bucket != place.home;
		if (place.block) {
			block_table_remove(&table, place);
			block->size = 0;
		} else if (!is_emptying) {
			block->size = step + 1;
			block_table_add(&table, *block);
		}
	}
	ck_assert_uint_gt(displaced, 100);
	check_nothing_is_left(&table);
	block_table_deinit(&table);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, table_has_just_the_blocks_that_were_added_and_not_removed, 0,
			    ARRAY_SIZE(crowds));
}
