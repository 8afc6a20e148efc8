/* SPDX-License-Identifier: MIT */
#include "../../../unit.h"
#include "tool/analyse/caveats/caveats.h"

static enum verdict judge(const struct trace_health *health, int64_t leaks)
{
	caveat_list caveats = { 0 };
	enum verdict verdict;

	caveats_of_health(&caveats, health, DOUBT_EITHER_WAY);
	verdict = caveats_judge(&caveats, leaks, 10);
	caveats_deinit(&caveats);
	return verdict;
}

START_TEST(a_missing_process_leaves_the_leaks_of_the_others_true)
{
	struct trace_health health = { 0 };

	ck_assert_int_eq(judge(&health, 10), VERDICT_WITHIN);
	trace_health_add_missing_process(&health, "it is static", NULL);
	ck_assert_int_eq(judge(&health, 10), VERDICT_UNSURE);
	ck_assert_int_eq(judge(&health, 11), VERDICT_ABOVE);
	trace_health_add_gap(&health, "the disk filled up", NULL);
	ck_assert_int_eq(judge(&health, 11), VERDICT_UNSURE);
	trace_health_deinit(&health);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, a_missing_process_leaves_the_leaks_of_the_others_true);
}
