/* SPDX-License-Identifier: MIT */
/*
 * The walker's fast loop. It runs cached RULE_FROM_SP and RULE_FROM_FP rules, and leaves every
 * other case to step.c.
 */
#include "stack/unwind/walk.h"

#include "common/base/shortcuts.h"
#include "stack/unwind/step.h"

/*
 * A local copy of the walker's frame and the walk's length, which the compiler keeps in registers.
 */
struct progress {
	struct frame_state frame; /* raw_pc is not kept up to date */
	size_t count;
};

/* Adds one frame by its cached rule. Returns false if the stack ends or step.c must take over. */
static ALWAYS_INLINE bool run_rule(struct walk *walk, const struct walker *walker,
				   struct progress *progress, uint64_t salt)
{
	uintptr_t pc = rule_address(stack_word(progress->frame.pc_slot)), cfa = 0, return_to_cfa;
	intptr_t return_to_fp;
	rule_t rule;

	if (unlikely(!word_cache_get(&rule_cache, pc, salt, &rule)))
		return false;
	return_to_cfa = ARCH_RETURN_ADDRESS_ON_TOP ? WORD : rule_return_to_cfa(rule);
	return_to_fp = rule_return_to_fp(rule);
	if (rule_kind(rule) == RULE_FROM_FP) {
		uintptr_t fp = stack_word(progress->frame.fp_slot);

		cfa = fp + rule_offset(rule);
		if (unlikely(cfa > walker->ceiling || cfa % WORD ||
			     cfa < progress->frame.sp + return_to_cfa ||
			     cfa - return_to_cfa + return_to_fp < progress->frame.sp))
			return false;
		if (walk->slots)
			walk->checks[walk->check_count++] =
				(struct walk_check){ progress->frame.fp_slot, fp, progress->count };
	} else if (rule_kind(rule) == RULE_FROM_SP && !walker->by_frame_pointer) {
		cfa = progress->frame.sp + (uint32_t) rule_offset(rule);
		if (unlikely(cfa > walker->ceiling))
			return false;
	} else if (rule_kind(rule) != RULE_OUTERMOST) {
		return false;
	}
	walk->addresses[progress->count] = ARCH_HAS_MODES ? arch_strip(pc) : pc;
	if (walk->slots)
		walk->slots[progress->count] = progress->frame.pc_slot;
	progress->count++;
	if (!cfa) {
		walk->end = WALK_COMPLETE;
		return false;
	}
	progress->frame.sp = cfa;
	progress->frame.pc_slot = cfa - return_to_cfa;
	progress->frame.fp_slot =
		return_to_fp ? progress->frame.pc_slot + return_to_fp : progress->frame.fp_slot;
#if ARCH_HAS_SECOND_FP
	if (rule_second_fp_to_cfa(rule))
		progress->frame.second_fp_slot = cfa - rule_second_fp_to_cfa(rule);
#endif
	return true;
}

static ALWAYS_INLINE void run_cached_rules(struct walk *walk, struct walker *walker, unsigned limit,
					   uint64_t salt)
{
	struct progress progress = { walker->frame, walk->count };

	while (run_rule(walk, walker, &progress, salt) && progress.count < limit)
		continue;
	progress.frame.raw_pc = stack_word(progress.frame.pc_slot);
	walker->frame = progress.frame;
	walk->count = progress.count;
}

static bool can_run_fast(const struct walker *walker)
{
	return USES(SHORTCUT_FAST_LOOP) && !walker->context && !walker->sp_is_loose &&
	       walker->frame.sp >= walker->floor && walker->frame.sp <= walker->ceiling;
}

/*
 * Takes one general step, and returns the frame's entry in walk->modules, or NULL. It is not
 * inlined, so that it takes no registers from the fast loop.
 */
static NOINLINE struct walk_module *step_carefully(struct walk *walk, struct walker *walker)
{
	struct walk_module *module;

	walk_step(walk, walker,
		  walk_find_rule(walk, rule_address(walker->frame.raw_pc),
				 arch_interruption(walker->context), &module));
	return module;
}

void walk_advance(struct walk *walk, struct walker *walker, unsigned limit)
{
	/* The next frames are most often in the module of the last one. */
	const struct walk_module *module = NULL;

	while (walk_is_short_of(walk, limit)) {
		if (can_run_fast(walker))
			run_cached_rules(walk, walker, limit,
					 module ? walk->salt ^ module->identity : walk->salt);
		if (walk_is_short_of(walk, limit))
			module = step_carefully(walk, walker);
	}
	walk->last_sp = walker->frame.sp;
}
