/* Turns a walk into a shape. The seal is of the walk, never of what is read back from the table. */
#include <sys/param.h>

#include "unwind/shape_table.h"

enum {
	LARGEST_FIRST_FRAME = 15,
	CLASHES_FOR_EACH_EVICTION = 8,
};

/* A shape as it is being written. */
struct draft {
	const struct walk *walk;
	uintptr_t base;
	union shape_outline outline;
	uint8_t module_frames[WALK_MAX_MODULES];
};

static size_t place_of_frame(const struct draft *draft, unsigned frame)
{
	return (place_pc_slot(draft->walk->frames[frame]) - draft->base) / WORD;
}

/* The hop from a frame to the next, and 0 from the last. */
static size_t hop_from(const struct draft *draft, unsigned frame)
{
	return place_of_frame(draft, MIN(frame + 1, draft->outline.frame_count - 1u)) -
	       place_of_frame(draft, frame);
}

static bool outline_frames(struct draft *draft)
{
	const struct place *frames = draft->walk->frames;
	uintptr_t all_hops = 0;

	for (unsigned i = 1; i < draft->outline.frame_count; i++)
		all_hops |= place_pc_slot(frames[i]) - place_pc_slot(frames[i - 1]);
	draft->outline.has_wide_hops = all_hops / WORD > UINT8_MAX;
	return all_hops / WORD <= UINT16_MAX;
}

/* The last frame's own checks only say where its caller is. */
static bool outline_checks(struct draft *draft)
{
	const struct walk *walk = draft->walk;
	unsigned count = 0;

	for (; count < walk->check_count &&
	       walk->checks[count].frame + 1 < draft->outline.frame_count;
	     count++) {
		if ((walk->checks[count].slot - draft->base) / WORD > UINT16_MAX)
			return false;
	}
	draft->outline.check_count = count;
	return true;
}

/* Lists the modules in the order of their first frames. */
static void outline_modules(struct draft *draft)
{
	const struct walk *walk = draft->walk;
	unsigned count = 0, seen = 0;

	for (unsigned i = 0; i < draft->outline.frame_count && count < walk->module_count; i++) {
		const struct walk_module *module = walk_module_at(walk, walk->addresses[i] - 1);
		unsigned bit = module ? 1u << (module - walk->modules) : 0;

		if (bit & ~seen)
			draft->module_frames[count++] = i;
		seen |= bit;
	}
	draft->outline.module_count = count;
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

/* Returns the body's terms of the seal. */
static uint64_t write_body(const struct draft *draft, uint8_t *next)
{
	const union shape_outline outline = draft->outline;
	const struct walk *walk = draft->walk;
	size_t place = place_of_frame(draft, 0);
	uint64_t seal = 0;

	for (unsigned first = 1; first < outline.frame_count; first += 2) {
		unsigned second = MIN(first + 1, outline.frame_count - 1u);
		size_t first_place = place_of_frame(draft, first);

		put_number(&next, first_place - place, outline.has_wide_hops);
		place = place_of_frame(draft, second);
		put_number(&next, place - first_place, outline.has_wide_hops);
		seal += seal_of_frames(first_place, walk->addresses[first], place,
				       walk->addresses[second]);
	}
	for (unsigned i = 0; i < outline.check_count; i++) {
		place = (walk->checks[i].slot - draft->base) / WORD;
		put_number(&next, place, true);
		seal += seal_of_check(place, walk->checks[i].value, draft->base);
	}
	for (unsigned i = 0; i < outline.module_count; i++) {
		unsigned frame = draft->module_frames[i];
		uint64_t identity = walk_module_at(walk, walk->addresses[frame] - 1)->identity;

		put_number(&next, frame, true);
		for (int part = 0; part < 4; part++)
			put_number(&next, (uint16_t) (identity >> 16 * part), true);
		seal += seal_of_module(i, frame, identity);
	}
	return seal;
}

/* Other threads are reading these, and most are right already. */
static void set_hop(uint8_t *hop, size_t words)
{
	uint8_t value = words <= UINT8_MAX ? words : 0;

	if (load_relaxed(hop) != value)
		store_relaxed(hop, value);
}

static void learn_hops(const struct draft *draft, const struct shape_query *query)
{
	const unsigned first = draft->outline.first_frame;

	set_hop(shape_first_hop(query),
		(place_of_frame(draft, first) - place_of_frame(draft, 0)) / 2);
	for (unsigned i = first; i < MIN(first + SHAPE_KEY_FRAMES - 1, draft->outline.frame_count);
	     i++)
		set_hop(&shape_hops[(uint16_t) draft->walk->addresses[i]], hop_from(draft, i));
}

/*
 * Only lines that were empty count, so stacks that keep pushing each other out do not make the
 * table grow. Doubling loses half of the shapes, which are then kept again.
 */
static void occupy(unsigned line, unsigned count)
{
	static unsigned occupied __attribute__((aligned(SHAPE_LINE)));
	const unsigned lines = load_relaxed(&shape_line_count);
	unsigned empty = 0;

	if (lines == SHAPE_MOST_LINES)
		return;
	for (unsigned i = line; i < line + count; i++)
		empty += !load_relaxed(&shape_at(i)->seal);
	if (empty && __atomic_add_fetch(&occupied, empty, __ATOMIC_RELAXED) > lines / 2)
		store_relaxed(&shape_line_count, 2 * lines);
}

static void move_to_next_line(unsigned line)
{
	typedef volatile uint64_t __attribute__((may_alias)) word;

	occupy(line + 1, 1);
#pragma GCC unroll 8
	for (size_t i = 0; i < SHAPE_LINE / sizeof(word); i++)
		((word *) shape_at(line + 1))[i] = ((const word *) shape_at(line))[i];
}

/*
 * Stacks that differ only far out share a key. Those that would push each other from its home go to
 * lines of their own, where habits and successors still find them. A few take the home all the
 * same, since what is there may be out of use.
 */
static unsigned make_room(struct shape_finder *finder, const struct draft *draft, unsigned home)
{
	const union shape_outline old = shape_outline_at(home), new = draft->outline;
	const bool can_move = lines_taken(old) == 1 && lines_taken(new) == 1;

	if (!old.whole)
		return home;
	if (old.tag == new.tag && (!can_move || shape_outline_at(home + 1).tag == new.tag) &&
	    ++finder->clashes % CLASHES_FOR_EACH_EVICTION)
		return shape_home(hash_words(draft->walk->addresses, new.frame_count, home));
	if (can_move)
		move_to_next_line(home);
	return home;
}

uint32_t *shape_keep(struct shape_finder *finder, const struct shape_query *query,
		     const struct walk *walk, unsigned limit, unsigned first_frame, uint64_t value)
{
	const unsigned count = MIN(walk->count, limit);
	struct draft draft = { .walk = walk, .base = shape_base(query) };
	struct shape *shape;
	uint64_t context, seal;
	unsigned line;

	if (walk->first_unrepeatable != WALK_NEVER || walk->end == WALK_LOST ||
	    count > SHAPE_MAX_FRAMES || first_frame > MIN(count - 1, LARGEST_FIRST_FRAME) ||
	    !own_stack_holds(draft.base))
		return NULL;
	draft.outline.frame_count = count;
	draft.outline.first_frame = first_frame;
	draft.outline.is_complete = count == walk->count && walk->end == WALK_COMPLETE;
	if (!outline_frames(&draft) || !outline_checks(&draft))
		return NULL;
	outline_modules(&draft);
	learn_hops(&draft, query);

	context = shape_context(query, walk->salt);
	draft.outline.tag = shape_tag(context);
	line = make_room(finder, &draft, shape_home(shape_key(query, context)));
	occupy(line, lines_taken(draft.outline));
	shape = shape_at(line);
	seal = seal_of_head(context, draft.outline, value) + write_body(&draft, shape->body);
	if (seal != load_relaxed(&shape->seal)) {
		store_relaxed(&shape->seal, seal);
		store_relaxed(&shape->note, 0);
		store_relaxed(&shape->successor, 0);
	}
	store_relaxed(&shape->value, value);
	store_relaxed(&shape->outline, draft.outline.whole);
	shape_learn_order(finder, context, line, true);
	shape_move_on(finder, line);
	return &shape->note;
}
