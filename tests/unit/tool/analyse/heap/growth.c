/* SPDX-License-Identifier: MIT */
/* Made-up heaps over an hour: which of them grow. */
#include "tool/analyse/heap/growth.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "../../../unit.h"

enum {
	STEPS = 3600,
	BLOCK = 1000,
};

#define SECOND INT64_C(1000000000)

static struct growth_series series;

static void change(int step, int64_t bytes)
{
	growth_series_add(&series, step * SECOND, bytes, 0);
}

static struct growth finish(void)
{
	struct growth growth = growth_of(&series, STEPS * SECOND, false);

	series = (struct growth_series){ 0 };
	return growth;
}

static void assert_rate(double rate, double expected)
{
	ck_assert_double_eq_tol(rate / expected, 1, 0.1);
}

START_TEST(a_leak_has_its_rate_beside_blocks_that_come_and_go)
{
	for (int step = 0; step < STEPS; step++) {
		change(step, BLOCK);
		change(step, 5 * BLOCK);
		if (step >= 10)
			change(step, -5 * BLOCK);
	}
	assert_rate(finish().rate, STEPS * BLOCK);
}
END_TEST

START_TEST(a_leak_stays_one_when_the_load_ends)
{
	for (int step = 0; step < STEPS * 3 / 4; step++)
		change(step, BLOCK);
	ck_assert_double_gt(finish().rate, STEPS * BLOCK / 2.0);
}
END_TEST

START_TEST(one_block_that_is_resized_grows)
{
	change(0, BLOCK);
	for (int step = 1; step < STEPS; step++) {
		change(step, -step * BLOCK);
		change(step, (step + 1) * BLOCK);
	}
	assert_rate(finish().rate, STEPS * BLOCK);
}
END_TEST

/* We see it from empty, as after attaching. It takes _i tenths of the hour to turn over. */
START_TEST(a_cache_that_drops_its_oldest_does_not_grow)
{
	for (int step = 0; step < STEPS; step++) {
		change(step, BLOCK);
		if (step >= STEPS * _i / 10)
			change(step, -BLOCK);
	}
	ck_assert_double_eq(finish().rate, 0);
}
END_TEST

START_TEST(a_cache_that_drops_at_random_does_not_grow)
{
	static bool is_known[10 * STEPS];
	unsigned seed = _i;

	memset(is_known, 0, sizeof(is_known));
	for (int turn = 0; turn < 10 * STEPS; turn++) {
		bool *entry = &is_known[rand_r(&seed) % (STEPS * _i)];

		if (*entry)
			change(turn / 10, -BLOCK);
		change(turn / 10, BLOCK);
		*entry = true;
	}
	ck_assert_double_eq(finish().rate, 0);
}
END_TEST

START_TEST(a_burst_that_is_freed_does_not_grow)
{
	struct growth growth;

	for (int step = 0; step < STEPS; step++)
		change(step, BLOCK);
	for (int step = 0; step < STEPS; step++)
		change(STEPS, -BLOCK);
	growth = finish();
	ck_assert_double_eq(growth.rate + growth.undecided, 0);
}
END_TEST

START_TEST(a_recent_rise_is_undecided)
{
	struct growth growth;

	for (int step = STEPS * 4 / 5; step < STEPS; step++)
		change(step, BLOCK);
	growth = finish();
	ck_assert_double_eq(growth.rate, 0);
	ck_assert_double_gt(growth.undecided, 0);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, a_leak_has_its_rate_beside_blocks_that_come_and_go);
	tcase_add_test(tests, a_leak_stays_one_when_the_load_ends);
	tcase_add_test(tests, one_block_that_is_resized_grows);
	tcase_add_loop_test(tests, a_cache_that_drops_its_oldest_does_not_grow, 1, 10);
	tcase_add_loop_test(tests, a_cache_that_drops_at_random_does_not_grow, 1, 11);
	tcase_add_test(tests, a_burst_that_is_freed_does_not_grow);
	tcase_add_test(tests, a_recent_rise_is_undecided);
}
