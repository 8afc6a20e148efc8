/* SPDX-License-Identifier: MIT */
/*
 * Tries to make a remembered stack pass for the present one. A chain has sections that each start
 * at a fixed address, and each round changes it a little or goes back to an earlier one. So inner
 * frames keep their addresses while those far above differ, and the words of frames that are gone
 * stay where they were.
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

/* How many frames the probe is to ask for in this round. */
extern unsigned churn_limit;

/* Calls probe at the end of each round's chain. */
void churn_run(unsigned recipe_number, link_function *probe);

/* A fresh walk with its log, to the round's limit. It lasts until the next. */
const struct walk *churn_walk(const struct frame_state *start);

/* Fails the test unless libgcc and a fresh walk agree with a walk from the probe. */
void churn_check(const struct walk *walk, const struct frame_state *start, void *return_address);

#endif
