/* The fast loop, which runs cached rules of the two usual kinds and leaves the rest to step.c. */
#include "inproc/unwind/walk.h"

#include "inproc/unwind/step.h"
#include <sys/param.h>

enum loop_kind {
	WITH_LOG,
	WITHOUT_LOG,
	FRAME_POINTERS_ONLY
};

/* The walker's registers and the walk's end, as the loops keep them in the processor's. */
struct progress {
	uintptr_t pc_slot;
	uintptr_t sp;
	size_t count;
};

static ALWAYS_INLINE void run_frame_sizes(struct walk *walk, struct progress *progress,
					  size_t limit, uintptr_t bound, uint64_t salt,
					  enum loop_kind loop)
{
	uintptr_t *const addresses = walk->addresses;
	struct walk_place *const frames = walk->frames;
	uintptr_t sp = progress->sp;
	size_t count = progress->count, low_bits = stack_low_bits(sp - WORD);

	do {
		size_t size = load_relaxed(&frame_sizes[low_bits].size);
		uintptr_t pc = stack_word(sp - WORD);

		if (unlikely(load_relaxed(&frame_sizes[low_bits].whole) !=
				     frame_size_entry_for(pc, salt, size) ||
			     !size || sp + size > bound))
			break;
		addresses[count] = pc;
		if (loop == WITH_LOG)
			frames[count] = place_of(sp, sp - WORD);
		sp += size;
		low_bits = stack_low_bits(sp - WORD);
	} while (++count < limit);
	*progress = (struct progress){ sp - WORD, sp, count };
}

/* Takes one frame by its whole rule, unless that needs more care than this gives. */
static ALWAYS_INLINE bool run_rule(struct walk *walk, struct walker *walker,
				   struct progress *progress, uint64_t salt, enum loop_kind loop)
{
	uintptr_t pc = arch_strip(stack_word(progress->pc_slot)), cfa = 0, pc_slot, return_to_cfa;
	bool is_fp_settled = walker->fp_frame == progress->count;
	intptr_t return_to_fp;
	rule_t rule;

	if (unlikely(!word_cache_get(&rule_cache, pc, salt, &rule)))
		return false;
	return_to_cfa = ARCH_RETURN_ADDRESS_ON_TOP ? WORD : rule_return_to_cfa(rule);
	return_to_fp = rule_return_to_fp(rule);
	if (rule_kind(rule) == RULE_FROM_FP) {
		uintptr_t fp;

		if (!is_fp_settled) {
			walk->count = progress->count;
			walker->frame.sp = progress->sp;
			walker_catch_up_fp(walker, walk);
		}
		fp = stack_word(walker->frame.fp_slot);

		cfa = fp + rule_offset(rule);
		if (unlikely(cfa > walker->ceiling || cfa % WORD ||
			     cfa < progress->sp + return_to_cfa ||
			     cfa - return_to_cfa + return_to_fp < progress->sp))
			return false;
		if (loop == WITH_LOG)
			walk->checks[walk->check_count++] =
				(struct walk_check){ walker->frame.fp_slot, fp, progress->count };
	} else if (rule_kind(rule) == RULE_FROM_SP && loop != FRAME_POINTERS_ONLY) {
		cfa = progress->sp + (uint32_t) rule_offset(rule);
		if (unlikely(cfa > walker->ceiling))
			return false;
	} else if (rule_kind(rule) != RULE_OUTERMOST) {
		return false;
	}
	walk->addresses[progress->count] = pc;
	if (loop == WITH_LOG)
		walk->frames[progress->count] = place_of(progress->sp, progress->pc_slot);
	progress->count++;
	if (!cfa) {
		walk->end = WALK_COMPLETE;
		return false;
	}
	pc_slot = cfa - return_to_cfa;
	if (return_to_fp)
		walker->frame.fp_slot = pc_slot + return_to_fp;
	if (return_to_fp || is_fp_settled)
		walker->fp_frame = progress->count;
	progress->pc_slot = pc_slot;
	progress->sp = cfa;
	return true;
}

static ALWAYS_INLINE void run_cached_rules(struct walk *walk, struct walker *walker, unsigned limit,
					   uintptr_t stop_sp, uint64_t salt, enum loop_kind loop)
{
	struct progress progress = { walker->frame.pc_slot, walker->frame.sp, walk->count };
	const uintptr_t bound = MIN(walker->ceiling, stop_sp);

	do {
		if (ARCH_RETURN_ADDRESS_ON_TOP && loop != FRAME_POINTERS_ONLY &&
		    progress.pc_slot == progress.sp - WORD) {
			run_frame_sizes(walk, &progress, limit, bound, salt, loop);
			if (progress.count >= limit || progress.sp >= stop_sp)
				break;
		}
	} while (run_rule(walk, walker, &progress, salt, loop) && progress.count < limit &&
		 progress.sp < stop_sp);
	walker->frame.pc_slot = progress.pc_slot;
	walker->frame.raw_pc = stack_word(progress.pc_slot);
	walker->frame.sp = progress.sp;
	walk->count = progress.count;
}

static ALWAYS_INLINE void run_fast(struct walk *walk, struct walker *walker, unsigned limit,
				   uintptr_t stop_sp, uint64_t salt)
{
	if (walk->frames)
		run_cached_rules(walk, walker, limit, stop_sp, salt, WITH_LOG);
	else if (walker->by_frame_pointer)
		run_cached_rules(walk, walker, limit, UINTPTR_MAX, salt, FRAME_POINTERS_ONLY);
	else
		run_cached_rules(walk, walker, limit, UINTPTR_MAX, salt, WITHOUT_LOG);
}

/* A realigned frame saves fp at *fp, and its first check holds that value of fp. */
static uintptr_t logged_fp(const struct walk *walk, unsigned frame)
{
	const struct walk_check *check = walk->checks;

	while (check->frame != frame)
		check++;
	return check->value;
}

void walker_catch_up_fp(struct walker *walker, struct walk *walk)
{
	uintptr_t cfa = walker->frame.sp;

	for (unsigned i = walk->count; i-- > walker->fp_frame;) {
		struct walk_module *module;
		rule_t rule = walk_find_rule(walk, walk->addresses[i], false, &module);

		if (rule_kind(rule) == RULE_REALIGNED) {
			walker->frame.fp_slot = logged_fp(walk, i);
			break;
		}
		if (rule_return_to_fp(rule)) {
			walker->frame.fp_slot =
				cfa - rule_return_to_cfa(rule) + rule_return_to_fp(rule);
			break;
		}
		cfa -= rule_offset(rule);
	}
	walker->fp_frame = walk->count;
}

static bool can_run_fast(const struct walker *walker)
{
	return !walker->context && !walker->sp_is_loose && walker->frame.sp >= walker->floor &&
	       walker->frame.sp <= walker->ceiling;
}

/* Apart, so that the loop does not pay for its registers. Returns the frame's listed module. */
static NOINLINE struct walk_module *step_carefully(struct walk *walk, struct walker *walker)
{
	struct walk_module *module;
	rule_t rule =
		walk_find_rule(walk, arch_strip(walker->frame.raw_pc), walker->context, &module);

	walker_settle_fp(walker, walk);
	walk_step(walk, walker, rule);
	return module;
}

/* A damaged signal frame can hold any sp, even the one that stands for no stop. */
static bool should_stop(const struct walk *walk, const struct walker *walker, unsigned limit,
			uintptr_t stop_sp)
{
	return walk->end != WALK_OPEN || walk->count >= limit ||
	       (walker->frame.sp >= stop_sp && stop_sp != UINTPTR_MAX);
}

void walk_advance(struct walk *walk, struct walker *walker, unsigned limit, uintptr_t stop_sp)
{
	/* The next frames are most often in the module of the last one. */
	struct walk_module *module = NULL;

	if (walker->by_frame_pointer)
		walker_settle_fp(walker, walk);
	do {
		unsigned before = walk->count;

		if (can_run_fast(walker))
			run_fast(walk, walker, limit, stop_sp,
				 module ? walk->salt ^ module->identity : walk->salt);
		if (module && walk->count != before)
			module->last_frame = walk->count - 1;
		if (should_stop(walk, walker, limit, stop_sp))
			break;
		module = step_carefully(walk, walker);
	} while (!should_stop(walk, walker, limit, stop_sp));
	walk->last_sp = walker->frame.sp;
}
