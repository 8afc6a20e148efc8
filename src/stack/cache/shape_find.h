/* SPDX-License-Identifier: MIT */
/*
 * Looks up the current stack in the shape cache, which shape.h explains. Nearly every event takes
 * this path, so it is inline.
 */
#ifndef STACK_CACHE_SHAPE_FIND_H
#define STACK_CACHE_SHAPE_FIND_H

#include "stack/cache/shape_table.h"
#include "stack/modules/loader_counts.h"

/*
 * The slow path of shape_matches, which checks the shape's unloadable modules. missing_terms is the
 * stored checksum minus the sum computed so far. The modules' terms must add up to it.
 */
bool shape_matches_modules(struct shape_finder *finder, const uint8_t *next, uintptr_t base,
			   uint64_t missing_terms);

/* The slow path of shape_find, which searches the index after a wrong guess. */
bool shape_find_by_key(struct shape_finder *finder, const struct shape_query *query,
		       uint64_t context);

/* Computes walk.modules_stamp, which changes with the modules and with the loader's state. */
static ALWAYS_INLINE uint64_t shape_modules_stamp(uint64_t module_terms)
{
	return module_terms + loader_state() * HASH_KEY_1;
}

/*
 * Reads a 1-byte or 2-byte number from a shape's body. The access is volatile because another
 * thread may be overwriting the shape, so each part must be read exactly once.
 */
static ALWAYS_INLINE size_t shape_take_number(const uint8_t **next, bool is_wide)
{
	typedef uint16_t __attribute__((may_alias)) wide;
	size_t number =
		is_wide ? *(const volatile wide *) *next : *(const volatile uint8_t *) *next;

	*next += 1 + is_wide;
	return number;
}

/*
 * Loads the return addresses at the shape's places, two at a time, and adds them to the checksum.
 * Returns the last frame's place. A result of place_limit or more means that the shape extends past
 * the top of the stack.
 */
static ALWAYS_INLINE size_t shape_read_frames(const uint8_t **next, bool is_wide, uintptr_t base,
					      size_t place_limit, unsigned count,
					      struct shape_checksum *checksum, uintptr_t *addresses)
{
	const uint8_t *const end = *next + ((count & ~1u) << is_wide);
	const uintptr_t mask = arch_address_mask();
	size_t place = 0;

	do {
		const size_t first_place = place + shape_take_number(next, is_wide);
		uintptr_t first, second;

		place = first_place + shape_take_number(next, is_wide);
		if (unlikely(place >= place_limit))
			break;
		first = stack_word_at(base, first_place) & mask;
		second = stack_word_at(base, place) & mask;
		*++addresses = first;
		*++addresses = second;
		checksum_add_frames(checksum, first_place, first, place, second);
	} while (*next < end);
	return place;
}

/* Whether the shape at this line matches the current stack. Overwrites the finder's result. */
static ALWAYS_INLINE bool shape_matches(struct shape_finder *finder, unsigned line, uintptr_t base,
					uint64_t context)
{
	const struct shape *shape = shape_at(line);
	const union shape_outline outline = shape_outline_at(line);
	const size_t place_limit = (own_stack.top - base) / WORD;
	struct walk *walk = &finder->walk;
	const uint8_t *next = shape->body;
	struct shape_checksum checksum;
	uint64_t missing_terms;
	size_t place;

	if (unlikely(outline.tag != shape_tag(context) || outline.frame_count > SHAPE_MAX_FRAMES))
		return false;
	finder->checksum = load_relaxed(&shape->checksum);
	finder->value = load_relaxed(&shape->value);
	walk->module_count = outline.module_count;
	finder->first_frame = outline.first_frame;
	walk->count = outline.frame_count;
	walk->end = outline.is_complete ? WALK_COMPLETE : WALK_OPEN;
	checksum = checksum_start(context, outline, finder->value);
	place = outline.has_wide_hops
			? shape_read_frames(&next, true, base, place_limit, outline.frame_count,
					    &checksum, walk->addresses)
			: shape_read_frames(&next, false, base, place_limit, outline.frame_count,
					    &checksum, walk->addresses);
	if (unlikely(place >= place_limit))
		return false;
	walk->last_sp = base + (place + 1) * WORD;
	for (unsigned left = outline.check_count; left; left--) {
		place = shape_take_number(&next, true);
		if (unlikely(place >= place_limit))
			return false;
		checksum.sum += checksum_of_check(place, stack_word_at(base, place), base);
	}
	missing_terms = finder->checksum - checksum.sum;
	if (!outline.module_count)
		return !missing_terms;
	/* The shape usually has the same modules as the last match, which are already checked. */
	return (USES(SHORTCUT_SAME_MODULES) && walk->modules_stamp &&
		walk->modules_stamp == shape_modules_stamp(missing_terms)) ||
	       shape_matches_modules(finder, next, base, missing_terms);
}

/*
 * Returns the line of the shape to test first: the thread's prediction if its tag matches, and
 * otherwise the last shape's successor. Programs are repetitive, so nine times in ten the last
 * shape and the context determine the next shape.
 */
static ALWAYS_INLINE unsigned shape_guess(struct shape_finder *finder, uint64_t context)
{
	const uint32_t line = *shape_prediction_slot(finder, context) ^
			      shape_prediction_entry(finder, context, 0);
	const uint32_t is_predicted =
		-(uint32_t) (USES(SHORTCUT_PREDICTIONS) && line < SHAPE_LINES);

	/* A branch here would often be mispredicted. */
	return (line & is_predicted) | (finder->next_line & ~is_predicted);
}

/* Returns whether the current stack is in the cache. If so, the finder holds its frames. */
static ALWAYS_INLINE bool shape_find(struct shape_finder *finder, const struct shape_query *query)
{
	const uintptr_t base = shape_base(query);
	uint64_t context;
	unsigned line;

	if (unlikely(!own_stack_holds(base)))
		return false;
	/* A match sets only some members of the walk. This initialises the others. */
	if (unlikely(finder->walk.salt != load_relaxed(&rule_salt)))
		walk_reset(&finder->walk);
	finder->walk.addresses[0] = query->start.raw_pc;
	context = shape_context(query, finder->walk.salt);
	line = shape_guess(finder, context);
	if (unlikely(!shape_matches(finder, line, base, context)))
		return shape_find_by_key(finder, query, context);
	shape_move_on(finder, line);
	return true;
}

/*
 * Returns the note of the shape that was last found or stored. Another shape may have overwritten
 * that shape since.
 */
static ALWAYS_INLINE uint32_t *shape_note(const struct shape_finder *finder)
{
	return &shape_at(finder->last_line)->note;
}

#endif
