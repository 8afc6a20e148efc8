#include "inproc/cache/last_walk.h"

#include <string.h>
#include <sys/param.h>

#include "inproc/unwind/step.h"

enum {
	FRAMES_WORTH_JOINING = 10,
	POOR_JOINS_TO_GIVE_UP = 8,
	RETRY_PERIOD = 32,
};

void last_walk_init(struct last_walk *last_walk, size_t capacity)
{
	char *memory = (char *) (last_walk + 1);

	for (int i = 0; i < 2; i++) {
		struct walk *walk = &last_walk->walks[i];

		walk->frames = (struct walk_place *) memory;
		walk->addresses = (uintptr_t *) (walk->frames + capacity);
		memory = (char *) (walk->addresses + capacity);
		walk_reset(walk);
	}
	/* Last, since code without frame pointers leaves most of these pages untouched. */
	last_walk->walks[0].checks = (struct walk_check *) memory;
	last_walk->walks[1].checks = last_walk->walks[0].checks + capacity + WALK_SPARE_CHECKS;
	last_walk->last = &last_walk->walks[0];
	last_walk->spare = &last_walk->walks[1];
}

static ALWAYS_INLINE uintptr_t change_in(const struct walk_place *frames,
					 const uintptr_t *addresses, size_t index)
{
	return arch_strip(stack_word(place_pc_slot(frames[index]))) ^ addresses[index];
}

/*
 * The innermost of count frames from which all that the walk read is unchanged. The words are all
 * in the thread's own stack, so they are still mapped.
 */
static ALWAYS_INLINE unsigned first_unchanged(const struct walk *walk, unsigned count)
{
	const struct walk_place *frames = walk->frames;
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

static ALWAYS_INLINE bool is_at(const struct walk *walk, unsigned index,
				const struct frame_state *frame)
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
static NOINLINE bool are_modules_current(const struct walk *walk, unsigned first, unsigned end)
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
static NOINLINE bool join(struct walk *walk, const struct walk *old, unsigned first, unsigned count)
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
	struct walk_place place = walk->frames[--walk->count];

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

static ALWAYS_INLINE bool is_check_shifted(struct walk_check *check, const struct walk *old,
					   const struct walker *walker, uintptr_t shift)
{
	bool is_inherited = check->slot < place_sp(old->frames[0]);

	check->slot += shift;
	check->value += shift;
	return (is_inherited ? check->slot == walker->frame.fp_slot
			     : check->slot < walker->ceiling) &&
	       stack_word(check->slot) == check->value;
}

/*
 * The tracer's frames, and often an allocator's, are those of the last walk at another depth. Each
 * that has the same address, and whose checks (all stack addresses) moved with it, has the same
 * size.
 */
static NOINLINE void take_shifted_frames(struct walk *walk, struct walker *walker,
					 const struct walk *old, unsigned most)
{
	const uintptr_t shift = walker->frame.sp - place_sp(old->frames[0]);
	uintptr_t sp = walker->frame.sp, pc_slot = walker->frame.pc_slot;
	unsigned count = 0, checks = 0;

	if (place_pc_slot(old->frames[0]) + shift != pc_slot)
		return;
	for (; count < most; count++) {
		uintptr_t address = old->addresses[count];
		uintptr_t next_sp = place_sp(old->frames[count + 1]) + shift;

		if (arch_strip(stack_word(pc_slot)) != address || next_sp > walker->ceiling ||
		    (old->module_count && walk_module_at(old, address - 1)))
			break;
		for (; checks < old->check_count && old->checks[checks].frame == count; checks++) {
			walk->checks[checks] = old->checks[checks];
			if (!is_check_shifted(&walk->checks[checks], old, walker, shift))
				goto stop;
		}
		walk->check_count = checks;
		walk->addresses[count] = address;
		walk->frames[count] = place_of(sp, pc_slot);
		sp = next_sp;
		pc_slot = place_pc_slot(old->frames[count + 1]) + shift;
	}
stop:
	walk->count = count;
	walker->frame.sp = sp;
	walker->frame.pc_slot = pc_slot;
	walker->frame.raw_pc = stack_word(pc_slot);
}

static NOINLINE void walk_and_join(struct walk *walk, const struct walk *old, unsigned next,
				   unsigned usable, const struct frame_state *start, unsigned limit,
				   struct signal_stack_pages *known_pages)
{
	struct walker walker;

	walk_reset(walk);
	walker_init(&walker, start, known_pages);
	if (unlikely(!walker.is_on_own_stack)) {
		walk_mark_unrepeatable(walk, 0);
		usable = 0;
	}
	if (usable && old->salt == walk->salt)
		take_shifted_frames(walk, &walker, old, MIN(usable, limit) - 1);
	next = walk_to_old_frame(walk, &walker, old, next, usable, limit);
	if (next < usable && are_modules_current(old, next, usable) &&
	    join(walk, old, next, MIN(usable - next, limit - walk->count)) &&
	    walk->end == WALK_OPEN && walk->count < limit)
		step_back(walk, &walker);
	if (walk->end == WALK_OPEN && walk->count < limit)
		walk_advance(walk, &walker, limit, UINTPTR_MAX);
}

/* Looking for the old walk's outer frames costs as much as walking several. */
static ALWAYS_INLINE bool is_worth_joining(struct last_walk *last_walk)
{
	return last_walk->poor_joins < POOR_JOINS_TO_GIVE_UP ||
	       ++last_walk->poor_joins % RETRY_PERIOD == 0;
}

static ALWAYS_INLINE bool has_same_surroundings(const struct walk *walk,
						const struct frame_state *start)
{
	uintptr_t fp_slot = inherited_fp_slot(walk, 0);

	return (!fp_slot || fp_slot == start->fp_slot) &&
	       (!walk->module_count || are_modules_current(walk, 0, walk->count));
}

bool last_walk_still_holds(const struct walk *walk, const struct frame_state *start)
{
	return walk->salt == load_relaxed(&rule_salt) && is_at(walk, 0, start) &&
	       first_unchanged(walk, walk->count) == 0 && has_same_surroundings(walk, start);
}

bool last_walk_update(struct last_walk *last_walk, const struct frame_state *start, unsigned limit,
		      struct signal_stack_pages *known_pages)
{
	struct walk *old = last_walk->last, *walk = last_walk->spare;
	unsigned usable = old->salt == load_relaxed(&rule_salt)
				  ? MIN(old->count, old->first_unrepeatable)
				  : 0;
	bool is_in_place = usable && is_at(old, 0, start);
	unsigned first = usable;

	if (is_in_place || is_worth_joining(last_walk)) {
		first = first_unchanged(old, usable);
		last_walk->poor_joins =
			usable - first < FRAMES_WORTH_JOINING ? last_walk->poor_joins + 1 : 0;
	}
	if (is_in_place && first == 0 && usable == old->count &&
	    (old->end == WALK_COMPLETE || usable >= limit) && has_same_surroundings(old, start))
		return false;
	walk_and_join(walk, old, first, usable, start, limit, known_pages);
	last_walk->last = walk;
	last_walk->spare = old;
	return true;
}
