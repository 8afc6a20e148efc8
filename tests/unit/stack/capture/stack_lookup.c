/* SPDX-License-Identifier: MIT */
/*
 * Each method of looking up a stack and its id must agree with a fresh walk, in whatever order the
 * methods are used.
 */
#include "stack/capture/stack_lookup.h"

#include <string.h>

#include "../../seeded.h"
#include "../../unit.h"
#include "../cache/churn.h"
#include "stack/capture/ids.h"

static struct stack_lookup lookup;
static unsigned by_shape, by_last_walk, runs_broken;
static uint64_t seed;

static bool is_same(const struct stack *a, const struct stack *b)
{
	return a->count == b->count && a->end == b->end &&
	       !memcmp(a->frames, b->frames, a->count * sizeof(*a->frames));
}

static void probe(const struct step *step)
{
	static struct context_options for_each_limit[CHURN_CAPACITY + 1];
	static struct capturer capturer;
	ARCH_FRAME_HERE(start);
	struct context_options *options = &for_each_limit[churn_limit];
	const struct shape_query query = { start, (uintptr_t) __builtin_return_address(0),
					   options };
	unsigned times = seeded_below(&seed, 8) ? 1 : LOOKUP_LONG_RUN + 4;
	struct stack truth;

	(void) step;
	*options = (struct context_options){ CONTEXT_FORM_ID, CONTEXT_UNWINDER_AUTO, churn_limit };
	capture(&capturer, &start, query.ip, options, &truth);
	while (times--) {
		const bool was_repeating = lookup.repeating_owner == options;

		stack_lookup_find(&lookup, &query, options);
		by_last_walk += was_repeating && lookup.repeating_owner;
		runs_broken += was_repeating && !lookup.repeating_owner;
		by_shape += lookup.stack.walk == &lookup.shapes.walk;
		if (lookup.value != id_of(&truth))
			ck_abort_msg("another stack's id");
		if (!is_same(&lookup.stack, &truth))
			ck_abort_msg("another stack's frames");
	}
}

START_TEST(a_lookup_gives_the_true_stack)
{
	seed = _i;
	churn_run(_i, probe);
	/* Without enough cache hits, the test would prove nothing. */
	ck_assert_uint_gt(by_shape, CHURN_ROUNDS / 10);
	ck_assert_uint_gt(by_last_walk, CHURN_ROUNDS / 50);
	ck_assert_uint_gt(runs_broken, CHURN_ROUNDS / 200);
}

void unit_add_tests(TCase *tests)
{
	unwind_init();
	tcase_add_loop_test(tests, a_lookup_gives_the_true_stack, 0, CHURN_RECIPES);
}
