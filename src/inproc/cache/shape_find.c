#include "inproc/cache/shape_table.h"

uint8_t shape_lines[SHAPE_LINES + SHAPE_SPARE_LINES][SHAPE_LINE]
	__attribute__((aligned(SHAPE_LINE)));
uint8_t shape_hops[UINT16_MAX + 1] __attribute__((aligned(SHAPE_LINE)));

_Static_assert(SHAPE_LINE + sizeof(struct shape) + 2 * (SHAPE_ROOM + UINT8_MAX) +
			       WALK_MAX_MODULES * sizeof(struct shape_module) <=
		       (size_t) SHAPE_SPARE_LINES * SHAPE_LINE,
	       "junk in the last line is not read past the table");

/* Each part of a shape is read once, since another thread may be overwriting it. */
static ALWAYS_INLINE size_t take_number(const uint8_t **next, bool is_wide)
{
	typedef uint16_t __attribute__((may_alias)) wide;
	size_t number =
		is_wide ? *(const volatile wide *) *next : *(const volatile uint8_t *) *next;

	*next += 1 + is_wide;
	return number;
}

/* Adds the frames' terms to *checksum. Returns the last frame's place, or 0 if it is off the stack.
 */
static ALWAYS_INLINE size_t read_frames(const uint8_t **next, bool is_wide, const uintptr_t base,
					size_t place_limit, uintptr_t *address, unsigned count,
					uint64_t *checksum)
{
	const uintptr_t *const end = address + count;
	size_t place = 1;

	for (address++; address < end; address += 2) {
		size_t first_place = place + take_number(next, is_wide);

		place = first_place + take_number(next, is_wide);
		if (unlikely(place >= place_limit))
			return 0;
		address[0] = stack_word_at(base, first_place);
		address[1] = stack_word_at(base, place);
		*checksum += checksum_of_frames(first_place, address[0], place, address[1]);
	}
	return place;
}

/* Innermost first: a frame is known to be live only if the modules before it are unchanged. */
static NOINLINE bool matches_with_modules(struct walk *walk, const uint8_t *next,
					  uint64_t missing_terms)
{
	if (walk->module_count > WALK_MAX_MODULES)
		return false;
	for (unsigned i = 0; i < walk->module_count; i++) {
		struct walk_module *module = &walk->modules[i];
		uint64_t identity = 0;

		module->last_frame = take_number(&next, true);
#pragma GCC unroll 4
		for (int part = 0; part < 4; part++)
			identity |= (uint64_t) take_number(&next, true) << 16 * part;
		module->identity = identity;
		missing_terms -= checksum_of_module(i, module->last_frame, identity);
	}
	if (missing_terms)
		return false;
	for (unsigned i = 0; i < walk->module_count; i++) {
		struct walk_module *module = &walk->modules[i];
		struct loaded_module loaded;

		if (!module_find_unloadable(walk->addresses[module->last_frame] - 1, &loaded) ||
		    module_identity(&loaded, &module->is_certain) != module->identity)
			return false;
		module->start = loaded.start;
		module->end = loaded.end;
		module->last_frame = walk->count - 1;
	}
	return true;
}

static NOINLINE bool matches(struct shape_finder *finder, struct shape *shape, uintptr_t base,
			     uint64_t context)
{
	const union shape_outline outline = { load_relaxed(&shape->outline) };
	const size_t place_limit = (own_stack.top - base) / WORD;
	struct walk *walk = &finder->walk;
	const uint8_t *next = shape->body;
	uint64_t checksum;
	size_t place;

	if (unlikely(outline.frame_count > SHAPE_MAX_FRAMES))
		return false;
	finder->checksum = load_relaxed(&shape->checksum);
	finder->value = load_relaxed(&shape->value);
	finder->note = &shape->note;
	finder->first_frame = outline.first_frame;
	walk->count = outline.frame_count;
	walk->module_count = outline.module_count;
	walk->end = outline.is_complete ? WALK_COMPLETE : WALK_OPEN;
	checksum = checksum_of_head(context, outline, finder->value);

	place = unlikely(outline.has_wide_hops)
			? read_frames(&next, true, base, place_limit, walk->addresses,
				      outline.frame_count, &checksum)
			: read_frames(&next, false, base, place_limit, walk->addresses,
				      outline.frame_count, &checksum);
	if (unlikely(!place))
		return false;
	walk->last_sp = base + (place + 1) * WORD;
	for (unsigned left = outline.check_count; left; left--) {
		place = take_number(&next, true);
		if (unlikely(place >= place_limit))
			return false;
		checksum += checksum_of_check(place, stack_word_at(base, place), base);
	}
	return outline.module_count ? matches_with_modules(walk, next, finder->checksum - checksum)
				    : finder->checksum == checksum;
}

static ALWAYS_INLINE bool fits(struct shape_finder *finder, unsigned line, uintptr_t base,
			       uint64_t context)
{
	return shape_outline_at(line).tag == shape_tag(context) &&
	       matches(finder, shape_at(line), base, context);
}

static NOINLINE bool find_by_key(struct shape_finder *finder, const struct shape_query *query,
				 uint64_t context)
{
	const uint64_t key = shape_key(query, context);
	const uint32_t *bucket = shape_bucket(key);

	for (unsigned ways = shape_ways_of(bucket, key); ways; ways &= ways - 1) {
		unsigned line = shape_first_line(bucket, ways);

		if (matches(finder, shape_at(line), shape_base(query), context)) {
			shape_learn_order(finder, context, line, false);
			shape_move_on(finder, line);
			return true;
		}
	}
	return false;
}

/* Programs repeat themselves: nine times in ten, the last shape and the context give the next. */
static ALWAYS_INLINE unsigned expected_line(struct shape_finder *finder, uint64_t context)
{
	const uint64_t occasion = shape_occasion(finder, context);
	const uint32_t line = *shape_habit(finder, occasion) ^ shape_habit_for(occasion, 0);
	const uint32_t is_habit = -(uint32_t) (line < SHAPE_LINES);

	/* A branch here would often be mispredicted. */
	return (line & is_habit) | (finder->next_line & ~is_habit);
}

bool shape_find(struct shape_finder *finder, const struct shape_query *query)
{
	const uintptr_t base = shape_base(query);
	uint64_t context;
	unsigned line;

	if (unlikely(!own_stack_holds(base)))
		return false;
	if (unlikely(finder->walk.salt != load_relaxed(&rule_salt)))
		walk_reset(&finder->walk);
	finder->walk.addresses[0] = query->start->raw_pc;
	context = shape_context(query, finder->walk.salt);
	line = expected_line(finder, context);
	if (unlikely(!fits(finder, line, base, context)))
		return find_by_key(finder, query, context);
	shape_move_on(finder, line);
	return true;
}
