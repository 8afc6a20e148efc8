/* SPDX-License-Identifier: MIT */
/*
 * The documented odds that two stacks share an id hold only if the hash behaves like a random
 * function on real stacks, which are far from random. No test can find a 64-bit collision by
 * chance. So these tests count the collisions in 28-bit slices of the hash, and compare the count
 * with the birthday bound.
 */
#include "common/base/hash.h"

#include <stdlib.h>
#include <string.h>

#include "../../seeded.h"
#include "../../unit.h"
#include "common/base/compiler.h"

enum {
	STACK_BITS = 18,
	STACKS = 1 << STACK_BITS,
	SLICE_BITS = 28,
	/* The number of pairs of stacks, divided by the number of values of a slice. */
	EXPECTED_COLLISIONS = 1 << (2 * STACK_BITS - 1 - SLICE_BITS),
	LONGEST_STACK = 128,
	/* Stacks with a common part collide in batches, so one layout alone is too noisy. */
	LAYOUTS = 4,
};

/* A family of stacks. The function fills in the stack with this number, and returns its depth. */
typedef size_t family(uintptr_t *frames, uintptr_t base, unsigned number);

static size_t two_sites_at_each_level(uintptr_t *frames, uintptr_t base, unsigned number)
{
	for (int i = 0; i < STACK_BITS; i++)
		frames[i] = base + (number >> i & 1) * 5;
	return STACK_BITS;
}

static size_t neighbours_in_one_frame(uintptr_t *frames, uintptr_t base, unsigned number)
{
	frames[0] = base + number;
	return 1;
}

static size_t aligned_sites_in_three_frames(uintptr_t *frames, uintptr_t base, unsigned number)
{
	for (int i = 0; i < 6; i++)
		frames[i] = base + (i % 2 ? 0 : (number >> 3 * i & 63) * 16);
	return 6;
}

static size_t orders_of_the_same_frames(uintptr_t *frames, uintptr_t base, unsigned number)
{
	for (unsigned i = 0; i < 9; i++) {
		unsigned place = number % (i + 1);

		number /= i + 1;
		frames[i] = frames[place];
		frames[place] = base + 48 * i;
	}
	return 9;
}

static size_t runs_of_recursion(uintptr_t *frames, uintptr_t base, unsigned number)
{
	size_t count = 0;

	for (int site = 0; site < STACK_BITS / 3; site++) {
		for (unsigned run = number >> 3 * site & 7; run; run--)
			frames[count++] = base + 32 * site;
	}
	return count;
}

static size_t one_stack_in_many_processes(uintptr_t *frames, uintptr_t base, unsigned number)
{
	for (int i = 0; i < 8; i++)
		frames[i] = base + 100 * i + (uintptr_t) number * 4096;
	return 8;
}

static family *const families[] = {
	two_sites_at_each_level,   neighbours_in_one_frame, aligned_sites_in_three_frames,
	orders_of_the_same_frames, runs_of_recursion,	    one_stack_in_many_processes,
};

/* Fails the test if two whole hashes are equal. */
static unsigned count_collisions(const uint64_t *hashes, int shift)
{
	static uint32_t table[2 * STACKS];
	const uint64_t mask = (1 << SLICE_BITS) - 1;
	unsigned collisions = 0;

	memset(table, 0, sizeof(table));
	for (uint32_t i = 0; i < STACKS; i++) {
		uint64_t slice = hashes[i] >> shift & mask, state = slice;
		size_t place = seeded_below(&state, ARRAY_SIZE(table));

		for (; table[place]; place = (place + 1) % ARRAY_SIZE(table)) {
			uint64_t other = hashes[table[place] - 1];

			if (other == hashes[i])
				ck_abort_msg("stacks %u and %u share an id", table[place] - 1, i);
			collisions += (other >> shift & mask) == slice;
		}
		table[place] = i + 1;
	}
	return collisions;
}

START_TEST(structured_stacks_collide_no_more_than_random_ones)
{
	static const int shifts[] = { 0, 18, 64 - SLICE_BITS };
	static uint64_t hashes[STACKS];
	unsigned collisions[ARRAY_SIZE(shifts)] = { 0 };
	uintptr_t frames[LONGEST_STACK] = { 0 };
	uint64_t seed = _i;

	for (int layout = 0; layout < LAYOUTS; layout++) {
		uintptr_t base = layout ? seeded_next(&seed) >> 17 : 0x401000;

		for (unsigned number = 0; number < STACKS; number++)
			hashes[number] = hash_words(frames, families[_i](frames, base, number), 0);
		for (size_t i = 0; i < ARRAY_SIZE(shifts); i++)
			collisions[i] += count_collisions(hashes, shifts[i]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(shifts); i++)
		ck_assert_msg(collisions[i] < 2 * LAYOUTS * EXPECTED_COLLISIONS,
			      "%u collisions from bit %d on, where chance gives %d", collisions[i],
			      shifts[i], LAYOUTS * EXPECTED_COLLISIONS);
}

START_TEST(folding_is_the_same_on_every_architecture)
{
	ck_assert_uint_eq(hash_fold(3, 5), 15);
	ck_assert_uint_eq(hash_fold(UINT64_C(1) << 63, 6), 3);
	ck_assert_uint_eq(hash_fold(UINT64_MAX, UINT64_MAX), 1 ^ (UINT64_MAX - 1));
}

START_TEST(every_byte_and_the_length_count)
{
	uint8_t bytes[40] = { 0 };

	for (size_t size = 1; size <= sizeof(bytes); size++) {
		uint64_t plain = hash_bytes(bytes, size, 0);

		ck_assert_uint_ne(hash_bytes(bytes, size - 1, 0), plain);
		ck_assert_uint_ne(hash_bytes(bytes, size, 1), plain);
		for (size_t i = 0; i < size; i++) {
			bytes[i] = 1;
			ck_assert_uint_ne(hash_bytes(bytes, size, 0), plain);
			bytes[i] = 0;
		}
	}
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, structured_stacks_collide_no_more_than_random_ones, 0,
			    ARRAY_SIZE(families));
	tcase_add_test(tests, folding_is_the_same_on_every_architecture);
	tcase_add_test(tests, every_byte_and_the_length_count);
}
