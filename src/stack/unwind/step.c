/* SPDX-License-Identifier: MIT */
#include "stack/unwind/step.h"

const uintptr_t lost_fp = 0;

uintptr_t read_logged(struct walk *walk, uintptr_t slot)
{
	uintptr_t value = stack_word(slot);

	if (walk->slots && walk->check_count + 1 < walk->count + WALK_SPARE_CHECKS)
		walk->checks[walk->check_count++] =
			(struct walk_check){ slot, value, walk->count - 1 };
	else
		walk->is_unrepeatable = true;
	return value;
}

bool cross_signal_frame(struct walk *walk, struct walker *walker, uintptr_t context)
{
	walk->addresses[walk->count - 1] = STACK_ADDRESS_SIGNAL;
	mark_barrier(walk, walker);
	walk->is_unrepeatable = true;
	/*
	 * The saved registers take less than a page, so they are all readable if both ends are. On
	 * 32-bit ARM, the status register follows pc.
	 */
	if (walker->sp_is_loose || !walker_can_read(walker, walk, context) ||
	    !walker_can_read(walker, walk,
			     arch_context_slot(context, ARCH_PC) + ARCH_HAS_MODES * WORD))
		return false;
	walker_trust_probed_pages(walker, context);
	walker_enter_context(walker, context);
	return true;
}

void walk_step(struct walk *walk, struct walker *walker, rule_t rule)
{
	if (rule_kind(rule) == RULE_NOT_RETURN) {
		walk->end = WALK_LOST;
		return;
	}
	walk->addresses[walk->count] = arch_strip(walker->frame.raw_pc);
	if (walk->slots)
		walk->slots[walk->count] = walker->frame.pc_slot;
	walk->count++;
	if (rule_kind(rule) == RULE_OUTERMOST)
		walk->end = WALK_COMPLETE;
	else if (!find_caller(walk, walker, rule))
		walk->end = WALK_LOST;
}
