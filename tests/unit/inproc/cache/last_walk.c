/* One thread's last walk, under chains that change a little in each round. */
#include "inproc/cache/last_walk.h"

#include <stdlib.h>

#include "../../unit.h"
#include "churn.h"

static unsigned unchanged_count, held_count;
static struct last_walk *last_walk;

static void probe(const struct step *step)
{
	static struct signal_stack_pages known_pages;
	static unsigned unchanged_limit;
	ARCH_FRAME_HERE(start);

	(void) step;
	if (unchanged_limit == churn_limit && last_walk_still_holds(last_walk->last, &start)) {
		held_count++;
		churn_check(last_walk->last, &start, __builtin_return_address(0));
	}
	unchanged_limit =
		last_walk_update(last_walk, &start, churn_limit, &known_pages) ? 0 : churn_limit;
	unchanged_count += unchanged_limit != 0;
	churn_check(last_walk->last, &start, __builtin_return_address(0));
}

START_TEST(a_reused_walk_is_the_true_one)
{
	last_walk = calloc(1, last_walk_size(CHURN_CAPACITY));
	last_walk_init(last_walk, CHURN_CAPACITY);
	churn_run(_i, probe);
	/* Or else nothing was put to the test. */
	ck_assert_uint_gt(unchanged_count, CHURN_ROUNDS / 20);
	ck_assert_uint_gt(held_count, CHURN_ROUNDS / 40);
	free(last_walk);
}

void unit_add_tests(TCase *tests)
{
	unwind_init();
	tcase_add_loop_test(tests, a_reused_walk_is_the_true_one, 0, CHURN_RECIPES);
}
