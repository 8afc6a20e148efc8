/* SPDX-License-Identifier: MIT */
#include "tool/symbol/ranges.h"

#include "../../seeded.h"
#include "../../unit.h"

START_TEST(the_innermost_range_is_found_and_a_neighbour_never)
{
	range_set ranges = { 0 };
	uint64_t seed = _i;

	for (uint64_t start = 0; start < 1000; start += 1 + seeded_below(&seed, 30))
		vector_push(&ranges,
			    (struct range){ .start = 1000 - start,
					    .end = 1001 - start + seeded_below(&seed, 40) });
	ranges_sort(&ranges);
	for (uint64_t address = 0; address < 1100; address++) {
		const struct range *expected = NULL;

		vector_for_each(range, &ranges) {
			if (range->start <= address && address < range->end &&
			    (!expected || range->start > expected->start))
				expected = range;
		}
		ck_assert_ptr_eq(ranges_find(&ranges, address), expected);
	}
	vector_deinit(&ranges);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, the_innermost_range_is_found_and_a_neighbour_never, 0, 5);
}
