/* SPDX-License-Identifier: MIT */
/*
 * The general step from one frame to its caller. Unlike the fast loop in walk.c, it handles every
 * kind of rule, and checks that each address is readable. This header is private to the walker.
 */
#ifndef STACK_UNWIND_STEP_H
#define STACK_UNWIND_STEP_H

#include "stack/unwind/readable.h"
#include "stack/unwind/walk.h"

/* Adds the walker's frame to the walk and moves to its caller, or ends the walk. */
void walk_step(struct walk *walk, struct walker *walker, rule_t rule);

/* Whether an aligned word of the stack that the walker is on can be read. May probe. */
bool walker_can_read(struct walker *walker, const struct walk *walk, uintptr_t slot);

/* Resets the walker's readable range, for the stack that holds the current frame's sp. */
void walker_switch_stack(struct walker *walker);

/*
 * Call this on reaching a signal frame whose context is readable. If the walk has been on the
 * alternate signal stack, this caches the pages that it probed: see struct signal_stack_pages.
 */
void walker_trust_probed_pages(struct walker *walker, uintptr_t context);

/*
 * Moves the walker to the caller of the walk's last frame. step_cfi.c or step_arm.c defines this,
 * depending on the architecture.
 */
bool find_caller(struct walk *walk, struct walker *walker, rule_t rule);

/*
 * A word that holds 0. fp_slot points here when the frame pointer's value is unknown, so that the
 * slot is still readable, and any step that needs the value fails.
 */
extern HIDDEN const uintptr_t lost_fp;

/*
 * Reads a stack word that the step depends on, and logs it as a check. The frame that is being
 * unwound must already be the walk's last.
 */
uintptr_t read_logged(struct walk *walk, uintptr_t slot);

bool cross_signal_frame(struct walk *walk, struct walker *walker, uintptr_t context);

/* Records that the walk crosses, or may skip, a signal frame here: see walk.barrier_sp. */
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
