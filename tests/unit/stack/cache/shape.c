/* SPDX-License-Identifier: MIT */
/* The shapes of all earlier stacks, under chains that change a little in each round. */
#include <string.h>
#include <sys/param.h>

#include "../../seeded.h"
#include "../../unit.h"
#include "churn.h"
#include "stack/cache/shape_find.h"

static struct shape_finder finder;
static unsigned returns_to_older_stacks, last_line_used;
static bool is_table_spoilt;
static uint64_t seed;

/*
 * Corrupts the cache as racing threads could: with a wrong bit or byte, or with the tail of another
 * shape.
 */
static void spoil_table(void)
{
	uint8_t *line = shape_lines[seeded_below(&seed, 4) ? finder.last_line : finder.next_line];
	unsigned offset = seeded_below(&seed, SHAPE_LINE);
	unsigned other = seeded_below(&seed, last_line_used + 1);

	switch (seeded_below(&seed, 16)) {
	case 0:
		line[offset] ^= 1 << seeded_below(&seed, 8);
		break;
	case 1:
		line[offset] = seeded_next(&seed);
		break;
	case 2:
		memmove(line + offset, shape_lines[other] + offset, SHAPE_LINE - offset);
		break;
	case 3:
		for (; offset < SHAPE_LINE; offset++)
			line[offset] = seeded_next(&seed);
		break;
	case 4:
		shape_hops[seeded_below(&seed, ARRAY_SIZE(shape_hops))] = seeded_next(&seed);
		break;
	default:
		/* Worse than any race: a guess that is right only by chance. */
		finder.next_line = other;
		break;
	}
}

/* A substitute for the id, which shows whether a match returned the value stored for this stack. */
static uint64_t value_of(const struct walk *walk)
{
	return hash_words(walk->addresses, MIN(walk->count, churn_limit), 0);
}

static void probe(const struct step *step)
{
	static const char owner_for_limit[CHURN_CAPACITY + 1];
	static uint64_t last_value;
	ARCH_FRAME_HERE(start);
	/*
	 * The query's ip is a constant, so that only the checksum can distinguish the probe's
	 * callers.
	 */
	const struct shape_query query = { start, 1, &owner_for_limit[churn_limit] };
	const struct walk *walk = &finder.walk;

	(void) step;
	if (shape_find(&finder, &query)) {
		if (finder.value != value_of(walk) || finder.first_frame != 1)
			ck_abort_msg("a match gave back what was kept with another stack");
		returns_to_older_stacks += finder.value != last_value;
	} else {
		walk = churn_walk(&start);
		shape_store(&finder, &query, walk, churn_limit, 1, value_of(walk));
		last_line_used = MAX(last_line_used, finder.last_line);
	}
	churn_check(walk, &start, __builtin_return_address(0));
	last_value = value_of(walk);
	if (is_table_spoilt)
		spoil_table();
}

START_TEST(a_stack_found_by_its_shape_is_the_true_one)
{
	static uintptr_t addresses[SHAPE_ROOM];

	finder.walk.addresses = addresses;
	is_table_spoilt = _i / CHURN_RECIPES & 1;
	if (_i / CHURN_RECIPES & 2)
		loader_counts_init();
	seed = _i;
	churn_run(_i % CHURN_RECIPES, probe);
	/* Without enough cache hits, the test would prove nothing. */
	ck_assert_uint_gt(returns_to_older_stacks, CHURN_ROUNDS / 150);
}

static bool is_listed(uint64_t key, unsigned line)
{
	const uint32_t *bucket = shape_bucket(key);

	for (unsigned ways = shape_ways_of(bucket, key); ways; ways &= ways - 1) {
		if (shape_first_line(bucket, ways) == line)
			return true;
	}
	return false;
}

START_TEST(the_index_keeps_its_entries_as_it_grows)
{
	static uint64_t keys[SHAPE_LINES];
	unsigned lost = 0;

	for (unsigned line = 1; line < SHAPE_LINES; line++) {
		keys[line] = seeded_next(&seed);
		shape_index_make_room(line);
		shape_index_add(keys[line], line);
	}
	for (unsigned line = 1; line < SHAPE_LINES; line++)
		lost += !is_listed(keys[line], line);
	/* An entry is lost only when its bucket overflows. */
	ck_assert_uint_lt(lost, SHAPE_LINES / 40);
	shape_index_make_room(UINT32_MAX);
	ck_assert_uint_eq(shape_bucket_count, SHAPE_MOST_BUCKETS);
}

START_TEST(a_crowded_key_gives_up_its_oldest_line_and_no_other_keys)
{
	const uint64_t key = HASH_KEY_0, neighbour = key ^ (uint64_t) SHAPE_MOST_BUCKETS << 32;

	ck_assert_ptr_eq(shape_bucket(key), shape_bucket(neighbour));
	shape_index_add(neighbour, 1000);
	for (unsigned line = 1; line < 20; line++) {
		ck_assert_uint_eq(shape_index_add(key, line),
				  line > SHAPES_FOR_EACH_KEY ? line - SHAPES_FOR_EACH_KEY : 0);
		ck_assert_uint_eq(shape_index_add(key, line), 0);
		ck_assert(is_listed(key, line) && is_listed(neighbour, 1000));
	}
}

void unit_add_tests(TCase *tests)
{
	unwind_init();
	tcase_add_loop_test(tests, a_stack_found_by_its_shape_is_the_true_one, 0,
			    4 * CHURN_RECIPES);
	tcase_add_test(tests, the_index_keeps_its_entries_as_it_grows);
	tcase_add_test(tests, a_crowded_key_gives_up_its_oldest_line_and_no_other_keys);
}
