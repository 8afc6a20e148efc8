/* SPDX-License-Identifier: MIT */
/* The general step (see step.h) on 32-bit ARM. */
#include <sys/param.h>

#include "stack/unwind/step.h"

/* This file is built only for 32-bit ARM, but the linter reads it on every architecture. */
#ifdef __arm__

/* Returns the value of the register on which the CFA is based, or 0 if it is unknown. */
static uintptr_t read_base(struct walk *walk, const struct walker *walker, unsigned reg)
{
	uintptr_t slot = reg == ARCH_FP ? walker->frame.fp_slot : walker->frame.second_fp_slot;

	if (reg == ARCH_SP)
		return walker->frame.sp;
	if (walker->context)
		slot = arch_context_slot(walker->context, reg);
	return slot == (uintptr_t) &lost_fp ? 0 : read_logged(walk, slot);
}

/* A readable slot that holds the caller's value of a register, or 0. */
static uintptr_t find_saved(struct walk *walk, struct walker *walker, uintptr_t cfa,
			    uintptr_t depth, uintptr_t unchanged_slot)
{
	if (!depth)
		return unchanged_slot;
	if (depth == ARM_DEPTH_LOST * WORD || depth > cfa - walker->frame.sp)
		return 0;
	return walker_can_read(walker, walk, cfa - depth) ? cfa - depth : 0;
}

static bool follow_rule(struct walk *walk, struct walker *walker, rule_t rule)
{
	const uintptr_t base = read_base(walk, walker, rule_base(rule));
	const uintptr_t cfa = base + rule_offset(rule), to_return = rule_return_to_cfa(rule);
	const uintptr_t to_fp = rule_return_to_fp(rule) ? to_return - rule_return_to_fp(rule) : 0;
	uintptr_t pc_slot, fp_slot, second_fp_slot;

	if (!base || cfa % WORD || cfa < walker->frame.sp)
		return false;
	pc_slot = find_saved(walk, walker, cfa, to_return,
			     walker->context ? arch_context_slot(walker->context, ARM_LR) : 0);
	if (!pc_slot)
		return false;
	fp_slot = find_saved(walk, walker, cfa, to_fp, walker->frame.fp_slot);
	second_fp_slot = find_saved(walk, walker, cfa, rule_second_fp_to_cfa(rule),
				    walker->frame.second_fp_slot);
	move_to(walker, pc_slot, cfa, fp_slot);
	walker->frame.second_fp_slot = second_fp_slot ? second_fp_slot : (uintptr_t) &lost_fp;
	return true;
}

bool find_caller(struct walk *walk, struct walker *walker, rule_t rule)
{
	if (rule_kind(rule) == RULE_SIGNAL)
		return cross_signal_frame(walk, walker, walker->frame.sp + rule_offset(rule));
	if (rule_kind(rule) == RULE_NO_CFI) {
		walk->is_unrepeatable = true;
		walk->first_unproven = MIN(walk->first_unproven, walk->count);
		mark_barrier(walk, walker);
		mark_guess(walk);
	}
	return rule_base(rule) && follow_rule(walk, walker, rule);
}

#endif
