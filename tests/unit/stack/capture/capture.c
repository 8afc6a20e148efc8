/* SPDX-License-Identifier: MIT */
/* Tests whether stack_window reports a stack as complete, cut or unsure. */
#include "stack/capture/capture.h"

#include "../../unit.h"

enum {
	FIRST = 3,
	DEPTH = 4
};

static const struct {
	unsigned walked;
	enum walk_end walk_end;
	unsigned first_guess;
	unsigned count;
	enum stack_end end;
} windows[] = {
	{ FIRST + 2, WALK_COMPLETE, WALK_NEVER, 2, STACK_COMPLETE },
	{ FIRST + DEPTH, WALK_COMPLETE, WALK_NEVER, DEPTH, STACK_COMPLETE },
	{ FIRST + DEPTH + 1, WALK_COMPLETE, WALK_NEVER, DEPTH, STACK_CUT },
	{ FIRST + DEPTH, WALK_OPEN, WALK_NEVER, DEPTH, STACK_CUT },
	{ FIRST + DEPTH, WALK_LOST, WALK_NEVER, DEPTH, STACK_UNSURE },
	{ FIRST + DEPTH + 1, WALK_LOST, WALK_NEVER, DEPTH, STACK_CUT },
	{ FIRST + 2, WALK_COMPLETE, FIRST, 2, STACK_UNSURE },
	{ FIRST + 2, WALK_COMPLETE, 0, 2, STACK_UNSURE },
	/* A guess counts only if it gave one of the frames that are kept. */
	{ FIRST + DEPTH + 5, WALK_OPEN, FIRST + DEPTH - 2, DEPTH, STACK_UNSURE },
	{ FIRST + DEPTH + 5, WALK_OPEN, FIRST + DEPTH - 1, DEPTH, STACK_CUT },
	{ FIRST, WALK_COMPLETE, WALK_NEVER, 0, STACK_UNSURE },
	{ 1, WALK_LOST, WALK_NEVER, 0, STACK_UNSURE },
};

START_TEST(the_mark_tells_how_far_to_trust_the_frames)
{
	const struct walk walk = { .count = windows[_i].walked,
				   .end = windows[_i].walk_end,
				   .first_guess = windows[_i].first_guess };
	unsigned count;

	ck_assert_int_eq(stack_window(&walk, FIRST, DEPTH, &count), windows[_i].end);
	ck_assert_uint_eq(count, windows[_i].count);
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, the_mark_tells_how_far_to_trust_the_frames, 0,
			    ARRAY_SIZE(windows));
}
