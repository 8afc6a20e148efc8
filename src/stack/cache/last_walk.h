/* SPDX-License-Identifier: MIT */
/*
 * A fast path for a stack that occurs many times in a row, such as that of a tracepoint in a loop.
 * It compares the stack words that the thread's last walk read with their current values. That
 * takes half the time of computing a shape's checksum (see shape.h).
 */
#ifndef STACK_CACHE_LAST_WALK_H
#define STACK_CACHE_LAST_WALK_H

#include "stack/modules/module_recheck.h"
#include "stack/unwind/readable.h"
#include "stack/unwind/walk.h"

/*
 * Whether the walk's unloadable modules are still the same. They are checked innermost first,
 * because a frame is known to be real only if the modules of the frames inside it are unchanged.
 */
static inline bool last_walk_has_same_modules(const struct walk *walk,
					      struct module_recheck *recheck)
{
	for (unsigned i = 0; i < walk->module_count; i++) {
		const struct walk_module *module = &walk->modules[i];
		struct module_range range;

		if (!module_recheck(recheck, walk->addresses[module->first_frame] - 1,
				    module->identity, &range))
			return false;
	}
	return true;
}

static ALWAYS_INLINE uintptr_t last_walk_change(const struct walk *walk, size_t frame)
{
	return stack_word(walk->slots[frame]) ^ walk->addresses[frame];
}

/*
 * Whether a new walk from pc_slot would give the same result as this walk. The walk must be one
 * that shape_store accepted. All the words that it read are then in the thread's own stack, and are
 * still mapped.
 */
static ALWAYS_INLINE bool last_walk_still_holds(const struct walk *walk, uintptr_t pc_slot,
						struct module_recheck *recheck)
{
	uintptr_t change = 0;
	size_t left = walk->count;

	if (walk->slots[0] != pc_slot || walk->salt != load_relaxed(&rule_salt))
		return false;
	for (; left >= 4; left -= 4)
		change |= last_walk_change(walk, left - 1) | last_walk_change(walk, left - 2) |
			  last_walk_change(walk, left - 3) | last_walk_change(walk, left - 4);
	while (left--)
		change |= last_walk_change(walk, left);
	change &= arch_address_mask();
	for (unsigned i = 0; i < walk->check_count; i++)
		change |= stack_word(walk->checks[i].slot) ^ walk->checks[i].value;
	return !change && last_walk_has_same_modules(walk, recheck);
}

#endif
