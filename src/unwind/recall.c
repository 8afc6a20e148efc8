#include "unwind/recall.h"

#include <string.h>
#include <sys/param.h>

#include "unwind/step.h"

void recall_init(struct recall *recall, size_t capacity)
{
	char *memory = (char *) (recall + 1);

	for (int i = 0; i < 2; i++) {
		struct walk *walk = &recall->walks[i];

		walk->frames = (struct frame *) memory;
		walk->addresses = (uintptr_t *) (walk->frames + capacity);
		memory = (char *) (walk->addresses + capacity);
		walk_reset(walk);
	}
	/* Last, since code without frame pointers leaves most of these pages untouched. */
	recall->walks[0].checks = (struct walk_check *) memory;
	recall->walks[1].checks = recall->walks[0].checks + capacity + WALK_SPARE_CHECKS;
	recall->last = &recall->walks[0];
	recall->spare = &recall->walks[1];
}

static ALWAYS_INLINE uintptr_t change_in(const struct frame *frame)
{
	return stack_word(frame->pc_slot) ^ frame->raw_pc;
}

/*
 * The innermost of count frames from which all that the walk read is unchanged. The words are all
 * in the thread's own stack, so they are still mapped.
 */
static ALWAYS_INLINE unsigned first_unchanged(const struct walk *walk, unsigned count)
{
	const struct frame *frame = walk->frames + count;
	unsigned first;

	while (frame - walk->frames >= 4 && !(change_in(frame - 1) | change_in(frame - 2) |
					      change_in(frame - 3) | change_in(frame - 4)))
		frame -= 4;
	while (frame > walk->frames && !change_in(frame - 1))
		frame--;
	first = frame - walk->frames;
	for (unsigned i = walk->check_count; i-- && walk->checks[i].frame >= first;) {
		const struct walk_check *check = &walk->checks[i];

		if (check->frame + 1 < count && stack_word(check->slot) != check->value)
			return check->frame + 1;
	}
	return first;
}

static bool is_interrupted(const struct walk *walk, unsigned index)
{
	return index > 0 && walk->addresses[index - 1] == STACK_ADDRESS_SIGNAL;
}

static ALWAYS_INLINE bool is_same_frame(const struct frame *a, const struct frame *b)
{
	return a->sp == b->sp && a->raw_pc == b->raw_pc && a->fp_slot == b->fp_slot &&
	       a->pc_slot == b->pc_slot;
}

/* An instruction of the module in one of the frames from first to before end, or 0. */
static uintptr_t instruction_in(const struct walk *walk, const struct walk_module *module,
				unsigned first, unsigned end)
{
	for (unsigned i = MIN(module->last_frame + 1, end); i-- > first;) {
		uintptr_t instruction = frame_instruction(walk->addresses, i);

		if (instruction >= module->start && instruction < module->end)
			return instruction;
	}
	return 0;
}

/* Asks only about frames that are known to be live: whatever else was there may be going away. */
static bool are_modules_current(const struct walk *walk, unsigned first, unsigned end)
{
	for (unsigned i = 0; i < walk->module_count; i++) {
		const struct walk_module *module = &walk->modules[i];
		uintptr_t instruction = instruction_in(walk, module, first, end);

		if (instruction && !walk_module_is_current(module, instruction))
			return false;
	}
	return true;
}

static void copy_modules(struct walk *walk, const struct walk *old, unsigned first, unsigned count)
{
	for (unsigned i = 0; i < old->module_count; i++) {
		const struct walk_module *module = &old->modules[i];
		struct walk_module *listed = walk_module_at(walk, module->start);

		if (!instruction_in(old, module, first, first + count))
			continue;
		if (!listed && walk->module_count == WALK_MAX_MODULES) {
			walk->has_unlisted_code = true;
			walk_mark_unrepeatable(walk, walk->count);
			continue;
		}
		if (!listed)
			listed = &walk->modules[walk->module_count++];
		*listed = *module;
		listed->last_frame = walk->count + MIN(module->last_frame - first, count - 1);
	}
}

static bool copy_checks(struct walk *walk, const struct walk *old, unsigned first, unsigned count)
{
	for (unsigned i = 0; i < old->check_count; i++) {
		struct walk_check check = old->checks[i];

		if (check.frame - first >= count)
			continue;
		check.frame = check.frame - first + walk->count;
		if (walk->check_count >= check.frame + WALK_SPARE_CHECKS)
			return false;
		walk->checks[walk->check_count++] = check;
	}
	return true;
}

/* Appends count of the old walk's frames. */
static void join(struct walk *walk, const struct walk *old, unsigned first, unsigned count)
{
	if (!copy_checks(walk, old, first, count))
		walk_mark_unrepeatable(walk, walk->count);
	copy_modules(walk, old, first, count);
	for (unsigned i = first; old->barrier_sp && !walk->barrier_sp && i < first + count; i++) {
		if (old->addresses[i] == STACK_ADDRESS_SIGNAL)
			walk->barrier_sp = old->frames[i].sp;
	}
	memcpy(walk->frames + walk->count, old->frames + first, count * sizeof(*walk->frames));
	memcpy(walk->addresses + walk->count, old->addresses + first,
	       count * sizeof(*walk->addresses));
	walk->count += count;
	walk->last_sp = walk->frames[walk->count - 1].sp;
	if (first + count == old->count && old->end == WALK_COMPLETE)
		walk->end = WALK_COMPLETE;
}

/* Takes back the last frame, so that the walker can go on from there. */
static void step_back(struct walk *walk, struct walker *walker)
{
	do {
		walk->count--;
	} while (is_interrupted(walk, walk->count));
	while (walk->check_count && walk->checks[walk->check_count - 1].frame >= walk->count)
		walk->check_count--;
	walker->frame = walk->frames[walk->count];
	if (walk->barrier_sp) {
		/* The origin lies before that signal frame, so nothing can be retraced from it. */
		walker->origin.sp = UINTPTR_MAX;
	}
}

static NOINLINE void walk_and_join(struct walk *walk, const struct walk *old, unsigned next,
				   unsigned usable, const struct frame *start, unsigned limit,
				   struct signal_stack_pages *known_pages)
{
	struct walker walker;

	walk_reset(walk);
	walker_init(&walker, start, known_pages);
	if (!walker.is_on_own_stack)
		walk_mark_unrepeatable(walk, 0);
	while (walk->end == WALK_OPEN && walk->count < limit) {
		bool can_join = walker.is_on_own_stack && walk->first_guess == WALK_NEVER;

		while (can_join && next < usable && old->frames[next].sp < walker.frame.sp)
			next++;
		if (!can_join || next >= usable) {
			walk_advance(walk, &walker, limit, UINTPTR_MAX);
		} else if (!is_same_frame(&old->frames[next], &walker.frame) || walker.context ||
			   is_interrupted(old, next)) {
			walk_advance(walk, &walker, limit, old->frames[next].sp);
		} else {
			if (are_modules_current(old, next, usable)) {
				join(walk, old, next, MIN(usable - next, limit - walk->count));
				if (walk->end == WALK_OPEN && walk->count < limit)
					step_back(walk, &walker);
			}
			usable = 0;
		}
	}
}

bool recall_walk(struct recall *recall, const struct frame *start, unsigned limit,
		 struct signal_stack_pages *known_pages)
{
	struct walk *old = recall->last, *walk = recall->spare;
	unsigned usable = old->salt == load_relaxed(&rule_salt)
				  ? MIN(old->count, old->first_unrepeatable)
				  : 0;
	unsigned first = first_unchanged(old, usable);

	if (first == 0 && usable && usable == old->count && is_same_frame(old->frames, start) &&
	    (old->end == WALK_COMPLETE || usable >= limit) && are_modules_current(old, 0, usable))
		return false;
	walk_and_join(walk, old, first, usable, start, limit, known_pages);
	recall->last = walk;
	recall->spare = old;
	return true;
}
