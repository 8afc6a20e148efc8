/* SPDX-License-Identifier: MIT */
/* One thread's last walk, under chains that change a little in each round. */
#include "stack/cache/last_walk.h"

#include "../../unit.h"
#include "churn.h"

static unsigned held_count, refused_count;

static void probe(const struct step *step)
{
	static struct module_recheck modules;
	static const struct walk *walk;
	static unsigned repeatable_limit;
	ARCH_FRAME_HERE(start);

	(void) step;
	if (walk && repeatable_limit == churn_limit &&
	    last_walk_still_holds(walk, start.pc_slot, &modules)) {
		held_count++;
	} else {
		refused_count += repeatable_limit == churn_limit;
		walk = churn_walk(&start);
		repeatable_limit =
			walk->is_unrepeatable || walk->end == WALK_LOST ? 0 : churn_limit;
	}
	churn_check(walk, &start, __builtin_return_address(0));
}

START_TEST(a_reused_walk_is_the_true_one)
{
	churn_run(_i, probe);
	/* Without enough cache hits, the test would prove nothing. */
	ck_assert_uint_gt(held_count, CHURN_ROUNDS / 20);
	ck_assert_uint_gt(refused_count, CHURN_ROUNDS / 20);
}

void unit_add_tests(TCase *tests)
{
	unwind_init();
	tcase_add_loop_test(tests, a_reused_walk_is_the_true_one, 0, CHURN_RECIPES);
}
