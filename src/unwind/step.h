/* The careful way from one frame to the next, for any rule. Private to the walker. */
#ifndef UNWIND_STEP_H
#define UNWIND_STEP_H

#include "unwind/readable.h"
#include "unwind/walk.h"

/* Adds the walker's frame to the walk and moves to its caller, or ends the walk. */
void walk_step(struct walk *walk, struct walker *walker, rule_t rule);

/* Whether an aligned word of the stack that the walker is on can be read. May probe. */
bool walker_can_read(struct walker *walker, const struct walk *walk, uintptr_t slot);

/* Starts over with what is known of the stack that holds the frame's sp. */
void walker_switch_stack(struct walker *walker);

/* Call on reaching a signal frame whose context is readable. */
void walker_trust_probed_pages(struct walker *walker, uintptr_t context);

/* Whether a function saves fp follows no pattern that a branch predictor could learn. */
static ALWAYS_INLINE uintptr_t select_if(intptr_t condition, uintptr_t chosen, uintptr_t otherwise)
{
	__asm__("" : "+r"(chosen));
	return __builtin_expect_with_probability(condition != 0, 1, 0.5) ? chosen : otherwise;
}

#endif
