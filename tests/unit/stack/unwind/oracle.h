/* SPDX-License-Identifier: MIT */
/* The stack according to libgcc's unwinder, and its comparison with a walk. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "stack/arch/arch.h"
#include "stack/unwind/walk.h"

enum {
	ORACLE_CAPACITY = 512
};

struct oracle {
	uintptr_t addresses[ORACLE_CAPACITY];
	unsigned count;
	bool is_complete; /* if false, the last frame has no CFI */
};

/* Takes libgcc's stack, starting at the frame whose return address is first. */
void oracle_take(struct oracle *oracle, uintptr_t first);

/*
 * Fails the test unless the walk matches the oracle's stack, up to the limit or to the oracle's
 * last frame. The walk may begin with extra frames of the function that took it.
 */
void oracle_check(const struct oracle *oracle, const struct walk *walk, unsigned limit,
		  unsigned round);

/* Walks with the unwinder that configure selected. addresses must have room for limit frames. */
void walk_plainly(struct walk *walk, uintptr_t *addresses, const struct frame_state *start,
		  unsigned limit);

#endif
