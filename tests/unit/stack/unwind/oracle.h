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
	bool is_complete; /* or else its last frame has no CFI */
};

/* From the frame that returns to first, outward. */
void oracle_take(struct oracle *oracle, uintptr_t first);

/*
 * Fails the test unless the walk is the oracle's stack, as far as the limit asked for and the
 * oracle knows. The walk may begin with frames of the function that took it.
 */
void oracle_check(const struct oracle *oracle, const struct walk *walk, unsigned limit,
		  unsigned round);

/* With the walker that was configured. addresses has room for limit frames. */
void walk_plainly(struct walk *walk, uintptr_t *addresses, const struct frame_state *start,
		  unsigned limit);

#endif
