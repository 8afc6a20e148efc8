/* SPDX-License-Identifier: MIT */
/*
 * Tries to make a cache mistake an earlier stack for the current one.
 *
 * A call chain consists of sections, each of which starts at a fixed stack address. Each round
 * changes the chain a little, or returns to an earlier chain. Inner frames thus keep their
 * addresses while outer frames differ, and stale words from earlier frames remain on the stack.
 */
#ifndef TESTS_CHURN_H
#define TESTS_CHURN_H

#include "../unwind/chain.h"
#include "stack/arch/arch.h"
#include "stack/unwind/walk.h"

enum {
	CHURN_RECIPES = 9,
	CHURN_ROUNDS = 6000,
	CHURN_CAPACITY = 160,
};

/* How many frames the probe should request in this round. */
extern unsigned churn_limit;

/* Calls probe at the end of each round's chain. */
void churn_run(unsigned recipe_number, link_function *probe);

/* Walks up to churn_limit frames, with a log. The result is valid until the next call. */
const struct walk *churn_walk(const struct frame_state *start);

/* Fails the test unless libgcc and a fresh walk agree with a walk from the probe. */
void churn_check(const struct walk *walk, const struct frame_state *start, void *return_address);

#endif
