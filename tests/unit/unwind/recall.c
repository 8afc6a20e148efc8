/* One thread's last walk, under chains that change a little in each round. */
#include "unwind/recall.h"

#include <stdlib.h>

#include "../unit.h"
#include "churn.h"

static unsigned unchanged_count, held_count;
static struct recall *recall;

static void probe(const struct step *step)
{
	static struct signal_stack_pages known_pages;
	static unsigned unchanged_limit;
	ARCH_FRAME_HERE(start);

	(void) step;
	if (unchanged_limit == churn_limit && recall_still_holds(recall->last, &start)) {
		held_count++;
		churn_check(recall->last, &start, __builtin_return_address(0));
	}
	unchanged_limit = recall_walk(recall, &start, churn_limit, &known_pages) ? 0 : churn_limit;
	unchanged_count += unchanged_limit != 0;
	churn_check(recall->last, &start, __builtin_return_address(0));
}

START_TEST(a_recalled_walk_is_the_true_one)
{
	recall = calloc(1, recall_size(CHURN_CAPACITY));
	recall_init(recall, CHURN_CAPACITY);
	churn_run(_i, probe);
	/* Or else nothing was put to the test. */
	ck_assert_uint_gt(unchanged_count, CHURN_ROUNDS / 20);
	ck_assert_uint_gt(held_count, CHURN_ROUNDS / 40);
	free(recall);
}

void unit_add_tests(TCase *tests)
{
	unwind_init();
	tcase_add_loop_test(tests, a_recalled_walk_is_the_true_one, 0, CHURN_RECIPES);
}
