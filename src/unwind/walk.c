/* The fast loop, which runs cached rules of the two usual kinds and leaves the rest to step.c. */
#include "unwind/walk.h"

#include "unwind/arch.h"
#include "unwind/step.h"

enum loop_kind {
	WITH_LOG,
	WITHOUT_LOG,
	FRAME_POINTERS_ONLY
};

static ALWAYS_INLINE void run_cached_rules(struct walk *walk, struct walker *walker, unsigned limit,
					   uintptr_t stop_sp, uint64_t salt, enum loop_kind loop)
{
	const uintptr_t ceiling = walker->ceiling;
	uintptr_t *const addresses = walk->addresses;
	struct frame *const frames = walk->frames;
	struct frame frame = walker->frame;
	size_t count = walk->count;

	do {
		uintptr_t pc = arch_strip(frame.raw_pc), cfa, pc_slot, return_to_cfa;
		intptr_t return_to_fp;
		rule_t rule;

		if (unlikely(!word_cache_get(&rule_cache, pc, salt, &rule)))
			break;
		return_to_cfa = ARCH_RETURN_ADDRESS_ON_TOP ? WORD : rule_return_to_cfa(rule);
		return_to_fp = rule_return_to_fp(rule);
		if (loop != FRAME_POINTERS_ONLY && likely(rule_kind(rule) == RULE_FROM_SP)) {
			cfa = frame.sp + (uint32_t) rule_offset(rule);
			pc_slot = cfa - return_to_cfa;
			if (unlikely(cfa > ceiling))
				break;
		} else if (rule_kind(rule) == RULE_FROM_FP) {
			uintptr_t fp = stack_word(frame.fp_slot);

			cfa = fp + rule_offset(rule);
			pc_slot = cfa - return_to_cfa;
			if (unlikely(cfa > ceiling || cfa % WORD ||
				     cfa < frame.sp + return_to_cfa ||
				     pc_slot + return_to_fp < frame.sp))
				break;
			if (loop == WITH_LOG)
				walk->checks[walk->check_count++] =
					(struct walk_check){ frame.fp_slot, fp, count };
		} else {
			break;
		}
		addresses[count] = pc;
		if (loop == WITH_LOG)
			frames[count] = frame;
		count++;
		frame.pc_slot = pc_slot;
		frame.raw_pc = stack_word(pc_slot);
		frame.sp = cfa;
		frame.fp_slot = select_if(return_to_fp, pc_slot + return_to_fp, frame.fp_slot);
	} while (count < limit && frame.sp < stop_sp);
	walker->frame = frame;
	walk->count = count;
}

static NOINLINE void run_fast(struct walk *walk, struct walker *walker, unsigned limit,
			      uintptr_t stop_sp, uint64_t salt)
{
	if (walk->frames)
		run_cached_rules(walk, walker, limit, stop_sp, salt, WITH_LOG);
	else if (walker->by_frame_pointer)
		run_cached_rules(walk, walker, limit, UINTPTR_MAX, salt, FRAME_POINTERS_ONLY);
	else
		run_cached_rules(walk, walker, limit, UINTPTR_MAX, salt, WITHOUT_LOG);
}

static bool can_run_fast(const struct walker *walker)
{
	return !walker->context && !walker->sp_is_loose && walker->frame.sp >= walker->floor &&
	       walker->frame.sp <= walker->ceiling;
}

void walk_advance(struct walk *walk, struct walker *walker, unsigned limit, uintptr_t stop_sp)
{
	/* The next frames are most often in the module of the last one. */
	struct walk_module *module = NULL;

	for (;;) {
		unsigned before = walk->count;

		if (can_run_fast(walker))
			run_fast(walk, walker, limit, stop_sp,
				 module ? walk->salt ^ module->identity : walk->salt);
		if (walk->count != before) {
			if (module)
				module->last_frame = walk->count - 1;
			if (walk->count >= limit || walker->frame.sp >= stop_sp)
				break;
		}
		walk_step(walk, walker,
			  walk_find_rule(walk, arch_strip(walker->frame.raw_pc), walker->context,
					 &module));
		if (walk->end != WALK_OPEN || walk->count >= limit || walker->frame.sp >= stop_sp)
			break;
	}
	walk->last_sp = walker->frame.sp;
}
