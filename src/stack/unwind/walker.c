/* SPDX-License-Identifier: MIT */
/*
 * Tracks which stack memory a walk may read. The thread's own stack has known bounds, and a walk
 * leaves it only through a signal frame. Any other stack, such as a fiber's, may be unmapped before
 * the next walk, so each walk probes its pages again.
 */
#include "common/system/system.h"
#include "stack/arch/arch.h"
#include "stack/unwind/readable.h"
#include "stack/unwind/step.h"

static uintptr_t page_of(uintptr_t address)
{
	return address & -(uintptr_t) SMALLEST_PAGE;
}

void walker_switch_stack(struct walker *walker)
{
	walker->is_on_own_stack = own_stack_reaches(walker->frame.sp);
	walker->floor = walker->is_on_own_stack ? own_stack.low : 0;
	walker->ceiling = walker->is_on_own_stack ? own_stack.top : 0;
	walker->probed_count = 0;
}

void walker_init(struct walker *walker, const struct frame_state *start,
		 struct signal_stack_pages *known_pages)
{
	walker->frame = walker->origin = *start;
	walker->context = walker->origin_context = 0;
	walker->by_frame_pointer = walker->sp_is_loose = false;
	walker->known_pages = known_pages;
	walker_switch_stack(walker);
	if (!walker->is_on_own_stack) {
		walker->floor = page_of(start->pc_slot);
		walker->ceiling = walker->floor + SMALLEST_PAGE;
	}
}

void walker_enter_context(struct walker *walker, uintptr_t context)
{
	uintptr_t pc_slot = arch_context_slot(context, ARCH_PC);

	walker->frame = walker->origin = (struct frame_state)
	{
		.pc_slot = pc_slot, .raw_pc = stack_word(pc_slot),
		.sp = stack_word(arch_context_slot(context, ARCH_SP)),
		.fp_slot = arch_context_slot(context, ARCH_FP),
#if ARCH_HAS_SECOND_FP
		.second_fp_slot = arch_context_slot(context, ARCH_SECOND_FP),
#endif
	};
	walker->context = walker->origin_context = context;
	walker->sp_is_loose = false;
	walker_switch_stack(walker);
}

static bool is_page_readable(struct walker *walker, const struct walk *walk, uintptr_t page)
{
	uint64_t key;

	if (!walker->known_pages || walk->first_guess != WALK_NEVER ||
	    walker->probed_count == ARRAY_SIZE(walker->probed_keys))
		return probe_page(page);
	key = hash_words(walk->addresses, walk->count, hash_pair(page, walker->frame.sp));
	for (unsigned i = 0; i < SIGNAL_STACK_PAGES; i++) {
		if (walker->known_pages->keys[i] == key)
			return true;
	}
	walker->probed_keys[walker->probed_count++] = key;
	return probe_page(page);
}

bool walker_can_read(struct walker *walker, const struct walk *walk, uintptr_t slot)
{
	uintptr_t page = page_of(slot);

	if (slot % WORD)
		return false;
	if (slot >= walker->floor && slot < walker->ceiling)
		return true;
	if (walker->is_on_own_stack || own_stack_holds(slot))
		return own_stack_reaches(slot);
	if (!is_page_readable(walker, walk, page))
		return false;
	if (page + SMALLEST_PAGE == walker->floor) {
		walker->floor = page;
		return true;
	}
	if (page != walker->ceiling)
		walker->floor = page;
	walker->ceiling = page + SMALLEST_PAGE;
	return true;
}

void walker_trust_probed_pages(struct walker *walker, uintptr_t context)
{
	struct signal_stack_pages *known = walker->known_pages;
	uintptr_t start = stack_word(context + offsetof(ucontext_t, uc_stack.ss_sp));
	uintptr_t size = stack_word(context + offsetof(ucontext_t, uc_stack.ss_size));

	if (walker->origin.sp - start >= size || context - start >= size)
		return;
	for (unsigned i = 0; i < walker->probed_count; i++)
		known->keys[known->next++ % SIGNAL_STACK_PAGES] = walker->probed_keys[i];
}
