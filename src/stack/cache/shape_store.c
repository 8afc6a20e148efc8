/* SPDX-License-Identifier: MIT */
/*
 * Stores a walk as a shape. The checksum is computed from the walk, never from the shared ring, so
 * a shape that another thread corrupts cannot get a valid checksum.
 */
#include <sys/param.h>

#include "stack/cache/shape_table.h"

enum {
	LARGEST_FIRST_FRAME = 15,
};

/* A shape as it is being written. */
struct draft {
	const struct walk *walk;
	uintptr_t base;
	union shape_outline outline;
};

static ALWAYS_INLINE size_t place_of_frame(const struct draft *draft, unsigned frame)
{
	return (draft->walk->slots[frame] - draft->base) / WORD;
}

static size_t place_of_check(const struct draft *draft, unsigned check)
{
	return (draft->walk->checks[check].slot - draft->base) / WORD;
}

static size_t place_of_module(const struct draft *draft, unsigned module)
{
	return place_of_frame(draft, draft->walk->modules[module].first_frame);
}

/*
 * Frames are checksummed in pairs: (1, 2), (3, 4) and so on. Returns the frame after this one, or
 * the same frame if it is the last.
 */
static ALWAYS_INLINE unsigned partner_of(const struct draft *draft, unsigned frame)
{
	return MIN(frame + 1, draft->outline.frame_count - 1u);
}

static bool outline_frames(struct draft *draft)
{
	const unsigned count = draft->outline.frame_count;
	const uintptr_t *slots = draft->walk->slots;
	uintptr_t all_hops = slots[1] - draft->base;

	for (unsigned i = 2; i < count; i++)
		all_hops |= slots[i] - slots[i - 1];
	draft->outline.has_wide_hops = all_hops / WORD > UINT8_MAX;
	return all_hops / WORD <= UINT16_MAX;
}

/*
 * Counts the checks that the shape needs. Those of the last frame are left out, because they only
 * locate its caller, which is not in the shape.
 */
static bool outline_checks(struct draft *draft)
{
	const struct walk *walk = draft->walk;
	unsigned count = 0;

	for (; count < walk->check_count &&
	       walk->checks[count].frame + 1 < draft->outline.frame_count;
	     count++) {
		if (place_of_check(draft, count) > UINT16_MAX)
			return false;
	}
	draft->outline.check_count = count;
	return true;
}

static bool outline_modules(struct draft *draft)
{
	const struct walk *walk = draft->walk;
	unsigned count = 0;

	for (; count < walk->module_count &&
	       walk->modules[count].first_frame < draft->outline.frame_count;
	     count++) {
		if (place_of_module(draft, count) > UINT32_MAX)
			return false;
	}
	draft->outline.module_count = count;
	return true;
}

static unsigned lines_taken(union shape_outline outline)
{
	size_t hops = outline.frame_count & ~1;
	size_t size = offsetof(struct shape, body) + (hops << outline.has_wide_hops) +
		      outline.check_count * sizeof(uint16_t) +
		      outline.module_count * sizeof(struct shape_module);

	return howmany(size, SHAPE_LINE);
}

static ALWAYS_INLINE void put_number(uint8_t **next, size_t number, bool is_wide)
{
	typedef uint16_t __attribute__((may_alias)) wide;

	if (is_wide)
		*(volatile wide *) *next = number;
	else
		*(volatile uint8_t *) *next = number;
	*next += 1 + is_wide;
}

static void write_body(const struct draft *draft, uint64_t checksum, uint8_t *next)
{
	const union shape_outline outline = draft->outline;
	volatile struct shape_module *modules;
	size_t place = 0;

	for (unsigned first = 1; first < outline.frame_count; first += 2) {
		const size_t first_place = place_of_frame(draft, first);

		put_number(&next, first_place - place, outline.has_wide_hops);
		place = place_of_frame(draft, partner_of(draft, first));
		put_number(&next, place - first_place, outline.has_wide_hops);
	}
	for (unsigned i = 0; i < outline.check_count; i++)
		put_number(&next, place_of_check(draft, i), true);
	modules = (void *) next;
	for (unsigned i = 0; i < outline.module_count; i++) {
		place = place_of_module(draft, i);
		modules[i].place = place;
		modules[i].masked_identity =
			draft->walk->modules[i].identity ^ shape_identity_mask(checksum, place);
	}
}

static uint64_t checksum_of_draft(const struct draft *draft, uint64_t context, uint64_t value)
{
	const union shape_outline outline = draft->outline;
	const struct walk *walk = draft->walk;
	struct shape_checksum checksum = checksum_start(context, outline, value);

	for (unsigned first = 1; first < outline.frame_count; first += 2) {
		unsigned second = partner_of(draft, first);

		checksum_add_frames(&checksum, place_of_frame(draft, first), walk->addresses[first],
				    place_of_frame(draft, second), walk->addresses[second]);
	}
	for (unsigned i = 0; i < outline.check_count; i++)
		checksum.sum += checksum_of_check(place_of_check(draft, i), walk->checks[i].value,
						  draft->base);
	for (unsigned i = 0; i < outline.module_count; i++)
		checksum.sum += checksum_of_module(i, walk->modules[i].identity);
	return checksum.sum;
}

/*
 * Writes only if the value differs. Most hops are already right, and a write would take the cache
 * line away from the threads that are reading it.
 */
static void set_hop(uint16_t *hop, size_t words)
{
	uint16_t value = words <= UINT16_MAX ? words : 0;

	if (load_relaxed(hop) != value)
		store_relaxed(hop, value);
}

static void learn_hops(const struct draft *draft, const struct shape_query *query)
{
	const unsigned first = draft->outline.first_frame;
	const uintptr_t *addresses = draft->walk->addresses;

	set_hop(shape_first_hop(query), place_of_frame(draft, first));
	for (unsigned i = first; i < MIN(first + SHAPE_KEY_FRAMES - 1, draft->outline.frame_count);
	     i++)
		set_hop(&shape_hops[(uint16_t) addresses[i]],
			place_of_frame(draft, partner_of(draft, i)) - place_of_frame(draft, i));
}

/* Returns the line of the shape that has this key and this checksum, or 0 if there is none. */
static unsigned line_with_checksum(uint64_t key, uint64_t checksum)
{
	const uint32_t *bucket = shape_bucket(key);

	for (unsigned ways = shape_ways_of(bucket, key); ways; ways &= ways - 1) {
		unsigned line = shape_first_line(bucket, ways);

		if (load_relaxed(&shape_at(line)->checksum) == checksum)
			return line;
	}
	return 0;
}

static unsigned start_shape(union shape_outline outline, uint64_t checksum)
{
	static unsigned lines_given __attribute__((aligned(SHAPE_LINE)));
	unsigned given = __atomic_fetch_add(&lines_given, lines_taken(outline), __ATOMIC_RELAXED);
	unsigned line = 1 + given % (SHAPE_LINES - 1);

	shape_index_make_room(given);
	store_relaxed(&shape_at(line)->checksum, checksum);
	store_relaxed(&shape_at(line)->note, 0);
	store_relaxed(&shape_at(line)->successor, 0);
	return line;
}

/*
 * Returns the line for a shape, which is its old line if it was stored before, and indexes it.
 *
 * Stacks that differ only in their outer frames share a key, and evict each other from the index.
 * An evicted shape is indexed under its checksum instead. When it is stored again, it thus gets its
 * old line, to which predictions and successors still point.
 */
static unsigned place_shape(union shape_outline outline, uint64_t key, uint64_t checksum)
{
	unsigned line = line_with_checksum(key, checksum), displaced;

	if (!line && shape_ways_are_crowded(shape_ways_of(shape_bucket(key), key)))
		line = line_with_checksum(checksum, checksum);
	if (!line)
		line = start_shape(outline, checksum);
	displaced = shape_index_add(key, line);
	if (displaced)
		shape_index_add(load_relaxed(&shape_at(displaced)->checksum), displaced);
	return line;
}

bool shape_store(struct shape_finder *finder, const struct shape_query *query,
		 const struct walk *walk, unsigned limit, unsigned first_frame, uint64_t value)
{
	const unsigned count = MIN(walk->count, limit);
	struct draft draft = { .walk = walk, .base = shape_base(query) };
	struct shape *shape;
	uint64_t context, checksum;
	unsigned line;

	if (!walk->slots || walk->is_unrepeatable || walk->end == WALK_LOST || count < 2 ||
	    count > SHAPE_MAX_FRAMES || first_frame > MIN(count - 1, LARGEST_FIRST_FRAME) ||
	    !own_stack_holds(draft.base))
		return false;
	draft.outline.frame_count = count;
	draft.outline.first_frame = first_frame;
	draft.outline.is_complete = count == walk->count && walk->end == WALK_COMPLETE;
	if (!outline_frames(&draft) || !outline_checks(&draft) || !outline_modules(&draft))
		return false;
	if (SHAPE_KEYS_BY_HOPS)
		learn_hops(&draft, query);

	context = shape_context(query, walk->salt);
	draft.outline.tag = shape_tag(context);
	checksum = checksum_of_draft(&draft, context, value);
	line = place_shape(draft.outline, shape_key(query, context), checksum);
	shape = shape_at(line);
	/* Write the shape even if it was already stored, because a race may have corrupted it. */
	write_body(&draft, checksum, shape->body);
	store_relaxed(&shape->value, value);
	store_relaxed(&shape->outline, draft.outline.whole);
	shape_learn_order(finder, context, line, true);
	shape_move_on(finder, line);
	finder->checksum = checksum;
	return true;
}
