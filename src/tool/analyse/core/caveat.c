/* SPDX-License-Identifier: MIT */
#include "tool/analyse/core/caveat.h"

enum {
	/* Two totals agree if the leftover is at most one part in so many. */
	PARTS_OF_AGREEMENT = 20
};

void caveats_deinit(caveat_list *caveats)
{
	vector_for_each(caveat, caveats)
		free(caveat->message);
	vector_deinit(caveats);
}

void caveats_add_leftover(caveat_list *caveats, const char *code, struct leftover leftover,
			  int64_t whole, char *message)
{
	const bool agrees = leftover.counted + leftover.possible <= whole / PARTS_OF_AGREEMENT;

	vector_push(caveats,
		    (struct caveat){ code, message, agrees ? DOUBT_NONE : DOUBT_WITHIN_MARGIN,
				     leftover.counted, leftover.possible });
}

bool caveats_are_sure(const caveat_list *caveats)
{
	vector_for_each(caveat, caveats) {
		if (caveat->doubt)
			return false;
	}
	return true;
}

enum verdict caveats_judge(const caveat_list *caveats, int64_t value, int64_t limit)
{
	int64_t least = value, most = value;
	bool has_upper_bound = true;

	vector_for_each(caveat, caveats) {
		if (caveat->doubt == DOUBT_EITHER_WAY)
			return VERDICT_UNSURE;
		has_upper_bound &= caveat->doubt != DOUBT_MAY_BE_HIGHER;
		least -= caveat->excess;
		most += caveat->margin_above;
	}
	if (least > limit)
		return VERDICT_ABOVE;
	return has_upper_bound && most <= limit ? VERDICT_WITHIN : VERDICT_UNSURE;
}

enum verdict caveats_judge_estimate(const caveat_list *caveats, int64_t value, int64_t error,
				    int64_t limit)
{
	enum verdict verdict = caveats_judge(caveats, value - error, limit);

	return verdict == caveats_judge(caveats, value + error, limit) ? verdict : VERDICT_UNSURE;
}
