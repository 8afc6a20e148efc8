/* SPDX-License-Identifier: MIT */
/* Compares the encoder's output with printf's. */
#include "common/format/encode.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../../seeded.h"
#include "../../unit.h"
#include "common/system/system.h"

enum {
	MAX_ADDRESSES = 21,
	TEXT_SIZE = MAX_ADDRESSES * ENCODE_LONGEST_ADDRESS + 1,
	FENCE = 64 << 10, /* a whole number of pages everywhere */
};

/* Maps a buffer that is followed by inaccessible memory, and returns the buffer's end. */
static char *map_before_fence(void)
{
	char *memory = pages_map(2 * FENCE);

	ck_assert_int_eq(mprotect(memory + FENCE, FENCE, PROT_NONE), 0);
	return memory + FENCE;
}

static void check_text(const char *start, const char *end, const char *expected)
{
	if ((size_t) (end - start) != strlen(expected) ||
	    memcmp(start, expected, strlen(expected)) != 0)
		ck_abort_msg("'%.*s' should be '%s'", (int) (end - start), start, expected);
}

/* Returns a number of a random bit length, often the smallest or the largest of that length. */
static uint64_t random_number(uint64_t *seed, unsigned most_bits)
{
	uint64_t ones = UINT64_MAX >> (63 - seeded_below(seed, most_bits));

	switch (seeded_below(seed, 8)) {
	case 0:
		return ones;
	case 1:
		return ones / 2 + 1;
	default:
		return seeded_next(seed) & ones;
	}
}

START_TEST(each_method_writes_addresses_as_printf_does)
{
	char *input_end = map_before_fence(), *output_end = map_before_fence();
	uint64_t seed = 1;

	if (_i && !encode_use_vectors()) {
		printf("Not tried: there is no vector encoder for this processor\n");
		fflush(stdout);
		return;
	}
	for (int round = 0; round < 20000; round++) {
		size_t count = seeded_below(&seed, MAX_ADDRESSES + 1), length = 0;
		uintptr_t *addresses = (uintptr_t *) input_end - count;
		char expected[TEXT_SIZE] = "", *out;

		for (size_t i = 0; i < count; i++) {
			addresses[i] = random_number(&seed, round % 2 ? 64 : 52);
			/* Mix in runs of 12-digit addresses, which most programs have. */
			if (round % 3 == 0 && seeded_below(&seed, 12))
				addresses[i] = random_number(&seed, 48) |
					       UINT64_C(1) << (44 + seeded_below(&seed, 4));
			if (seeded_below(&seed, 40) == 0)
				addresses[i] = STACK_ADDRESS_SIGNAL;
			length +=
				addresses[i] == STACK_ADDRESS_SIGNAL
					? sprintf(expected + length, " <signal>")
					: sprintf(expected + length, " 0x%" PRIxPTR, addresses[i]);
		}
		out = output_end - ENCODE_OVERRUN - length;
		check_text(out, encode_addresses(out, addresses, count), expected);
	}
}

static void check_numbers(char *output_end, uint64_t number, unsigned from, unsigned count)
{
	char expected[TEXT_SIZE], *out;

	out = output_end - ENCODE_OVERRUN - sprintf(expected, " #%" PRIu64, number);
	check_text(out, encode_id(out, number), expected);
	out = output_end - ENCODE_OVERRUN -
	      sprintf(expected, " @%" PRIu64 ":%u:%u", number, from, count);
	check_text(out, encode_borrow(out, number, from, count), expected);
	out = output_end - sprintf(expected, "%" PRIx64, number);
	check_text(out, encode_hex_digits(out, number), expected);
}

START_TEST(ids_and_offsets_are_as_printf_writes_them)
{
	char *output_end = map_before_fence();
	uint64_t seed = 1, power = 1;

	for (int digits = 1; digits <= 20; digits++, power *= 10) {
		check_numbers(output_end, power - 1, 0, STACK_MAX_DEPTH);
		check_numbers(output_end, power, STACK_MAX_DEPTH, 0);
	}
	for (unsigned round = 0; round < 20000; round++)
		check_numbers(output_end, random_number(&seed, 64), round % 1025, round % 1021);
}

START_TEST(only_a_complete_stack_has_no_mark)
{
	char out[ENCODE_LONGEST_END + ENCODE_OVERRUN];

	check_text(out, encode_end(out, STACK_COMPLETE), "");
	check_text(out, encode_end(out, STACK_CUT), " ...");
	check_text(out, encode_end(out, STACK_UNSURE), " ?");
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, each_method_writes_addresses_as_printf_does, 0, 2);
	tcase_add_test(tests, ids_and_offsets_are_as_printf_writes_them);
	tcase_add_test(tests, only_a_complete_stack_has_no_mark);
}
