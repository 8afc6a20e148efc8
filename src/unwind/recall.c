#include "unwind/recall.h"

#include <string.h>
#include <sys/param.h>

#include "unwind/step.h"

void recall_init(struct recall *recall, size_t capacity)
{
	char *memory = (char *) (recall + 1);

	for (int i = 0; i < 2; i++) {
		struct walk *walk = &recall->walks[i];

		walk->frames = (struct place *) memory;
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

static ALWAYS_INLINE uintptr_t change_in(const struct place *frames, const uintptr_t *addresses,
					 size_t index)
{
	return arch_strip(stack_word(place_pc_slot(frames[index]))) ^ addresses[index];
}

/*
 * The innermost of count frames from which all that the walk read is unchanged. The words are all
 * in the thread's own stack, so they are still mapped.
 */
static ALWAYS_INLINE unsigned first_unchanged(const struct walk *walk, unsigned count)
{
	const struct place *frames = walk->frames;
	const uintptr_t *addresses = walk->addresses;
	size_t first = count;

	while (first >= 4 &&
	       !(change_in(frames, addresses, first - 1) | change_in(frames, addresses, first - 2) |
		 change_in(frames, addresses, first - 3) | change_in(frames, addresses, first - 4)))
		first -= 4;
	while (first && !change_in(frames, addresses, first - 1))
		first--;
	for (unsigned i = walk->check_count; i-- && walk->checks[i].frame >= first;) {
		const struct walk_check *check = &walk->checks[i];

		if (check->frame + 1 < count && stack_word(check->slot) != check->value)
			return check->frame + 1;
	}
	return first;
}

static ALWAYS_INLINE bool is_at(const struct walk *walk, unsigned index, const struct frame *frame)
{
	return place_sp(walk->frames[index]) == frame->sp &&
	       place_pc_slot(walk->frames[index]) == frame->pc_slot;
}

/* The slot of the fp that the walk needed from the frames before first, or 0 if it needed none. */
static ALWAYS_INLINE uintptr_t inherited_fp_slot(const struct walk *walk, unsigned first)
{
	for (unsigned i = 0; i < walk->check_count; i++) {
		if (walk->checks[i].frame >= first)
			return walk->checks[i].slot < place_sp(walk->frames[first])
				       ? walk->checks[i].slot
				       : 0;
	}
	return 0;
}

static bool has_same_fp(struct walk *walk, struct walker *walker, const struct walk *old,
			unsigned first)
{
	uintptr_t slot = inherited_fp_slot(old, first);

	if (slot)
		walker_settle_fp(walker, walk);
	return !slot || slot == walker->frame.fp_slot;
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
static ALWAYS_INLINE bool are_modules_current(const struct walk *walk, unsigned first, unsigned end)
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

/* Appends count of the old walk's frames, unless the log has no room for their checks. */
static bool join(struct walk *walk, const struct walk *old, unsigned first, unsigned count)
{
	unsigned own_checks = walk->check_count;

	if (!copy_checks(walk, old, first, count)) {
		walk->check_count = own_checks;
		return false;
	}
	copy_modules(walk, old, first, count);
	memcpy(walk->frames + walk->count, old->frames + first, count * sizeof(*walk->frames));
	memcpy(walk->addresses + walk->count, old->addresses + first,
	       count * sizeof(*walk->addresses));
	walk->count += count;
	walk->last_sp = place_sp(walk->frames[walk->count - 1]);
	if (first + count == old->count && old->end == WALK_COMPLETE)
		walk->end = WALK_COMPLETE;
	return true;
}

/* Takes back the last frame, so that the walker can go on from there. */
static void step_back(struct walk *walk, struct walker *walker)
{
	struct place place = walk->frames[--walk->count];

	while (walk->check_count && walk->checks[walk->check_count - 1].frame >= walk->count)
		walk->check_count--;
	walker->frame.sp = place_sp(place);
	walker->frame.pc_slot = place_pc_slot(place);
	walker->frame.raw_pc = stack_word(walker->frame.pc_slot);
}

/* Walks until it stands on one of the old frames from next on, and returns which, or usable. */
static ALWAYS_INLINE unsigned walk_to_old_frame(struct walk *walk, struct walker *walker,
						const struct walk *old, unsigned next,
						unsigned usable, unsigned limit)
{
	for (; next < usable; next++) {
		uintptr_t sp = place_sp(old->frames[next]);

		if (sp > walker->frame.sp)
			walk_advance(walk, walker, limit, sp);
		if (walk->end != WALK_OPEN || walk->count >= limit ||
		    walk->first_guess != WALK_NEVER || walk->first_unproven != WALK_NEVER)
			break;
		if (is_at(old, next, &walker->frame) && !walker->context &&
		    has_same_fp(walk, walker, old, next))
			return next;
	}
	return usable;
}

static NOINLINE void walk_and_join(struct walk *walk, const struct walk *old, unsigned next,
				   unsigned usable, const struct frame *start, unsigned limit,
				   struct signal_stack_pages *known_pages)
{
	struct walker walker;

	walk_reset(walk);
	walker_init(&walker, start, known_pages);
	if (unlikely(!walker.is_on_own_stack)) {
		walk_mark_unrepeatable(walk, 0);
		usable = 0;
	}
	next = walk_to_old_frame(walk, &walker, old, next, usable, limit);
	if (next < usable && are_modules_current(old, next, usable) &&
	    join(walk, old, next, MIN(usable - next, limit - walk->count)) &&
	    walk->end == WALK_OPEN && walk->count < limit)
		step_back(walk, &walker);
	if (walk->end == WALK_OPEN && walk->count < limit)
		walk_advance(walk, &walker, limit, UINTPTR_MAX);
}

/*
 * Other calls from the same functions, or from ones with frames as large, leave every frame in its
 * place. Then no load has to wait for another, and the old walk can be corrected where it lies.
 */
static ALWAYS_INLINE bool update_in_place(struct walk *walk, unsigned changed)
{
	const struct place *frames = walk->frames;
	uintptr_t *addresses = walk->addresses;
	const uint64_t salt = walk->salt;

	if (!ARCH_RETURN_ADDRESS_ON_TOP || walk->check_count || walk->module_count ||
	    changed == walk->count)
		return false;
	for (size_t i = 0; i < changed; i++) {
		uintptr_t sp = place_sp(frames[i]), pc = stack_word(sp - WORD);

		if (frame_size_get(pc, pc, salt) != place_sp(frames[i + 1]) - sp || pc >> 56)
			return false;
		addresses[i] = pc;
	}
	return true;
}

bool recall_walk(struct recall *recall, const struct frame *start, unsigned limit,
		 struct signal_stack_pages *known_pages)
{
	struct walk *old = recall->last, *walk = recall->spare;
	unsigned usable = old->salt == load_relaxed(&rule_salt)
				  ? MIN(old->count, old->first_unrepeatable)
				  : 0;
	unsigned first = first_unchanged(old, usable);

	if (usable && usable == old->count && is_at(old, 0, start) &&
	    (old->end == WALK_COMPLETE || usable >= limit)) {
		uintptr_t fp_slot = inherited_fp_slot(old, 0);

		if (first == 0 && (!fp_slot || fp_slot == start->fp_slot) &&
		    are_modules_current(old, 0, usable))
			return false;
		if (first != 0 && update_in_place(old, first))
			return true;
	}
	walk_and_join(walk, old, first, usable, start, limit, known_pages);
	recall->last = walk;
	recall->spare = old;
	return true;
}
