/* SPDX-License-Identifier: MIT */
/* The careful way from one frame to the next, for any rule. Private to the walker. */
#ifndef STACK_UNWIND_STEP_H
#define STACK_UNWIND_STEP_H

#include "stack/unwind/readable.h"
#include "stack/unwind/walk.h"

/* Adds the walker's frame to the walk and moves to its caller, or ends the walk. */
void walk_step(struct walk *walk, struct walker *walker, rule_t rule);

/* Whether an aligned word of the stack that the walker is on can be read. May probe. */
bool walker_can_read(struct walker *walker, const struct walk *walk, uintptr_t slot);

/* Starts over with what is known of the stack that holds the frame's sp. */
void walker_switch_stack(struct walker *walker);

/* Call on reaching a signal frame whose context is readable. */
void walker_trust_probed_pages(struct walker *walker, uintptr_t context);

/* Moves to the caller of the walk's last frame. A build has that of step_cfi.c or of step_arm.c. */
bool find_caller(struct walk *walk, struct walker *walker, rule_t rule);

/* Stands in for a frame pointer that has been lost. Nothing can be found from 0. */
extern HIDDEN const uintptr_t lost_fp;

/* Reads a word that the step depends on. The frame being left is already the walk's last. */
uintptr_t read_logged(struct walk *walk, uintptr_t slot);

bool cross_signal_frame(struct walk *walk, struct walker *walker, uintptr_t context);

static inline void mark_barrier(struct walk *walk, const struct walker *walker)
{
	if (!walk->barrier_sp)
		walk->barrier_sp = walker->frame.sp;
}

static inline void mark_guess(struct walk *walk)
{
	if (walk->first_guess == WALK_NEVER)
		walk->first_guess = walk->count - 1;
}

static inline void move_to(struct walker *walker, uintptr_t pc_slot, uintptr_t sp,
			   uintptr_t fp_slot)
{
	walker->frame.pc_slot = pc_slot;
	walker->frame.raw_pc = stack_word(pc_slot);
	walker->frame.sp = sp;
	walker->frame.fp_slot = fp_slot ? fp_slot : (uintptr_t) &lost_fp;
	walker->context = 0;
}

#endif
