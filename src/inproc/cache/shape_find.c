#include "inproc/cache/shape_find.h"

uint8_t shape_lines[SHAPE_LINES + SHAPE_SPARE_LINES][SHAPE_LINE]
	__attribute__((aligned(SHAPE_LINE)));
uint16_t shape_hops[UINT16_MAX + 1] __attribute__((aligned(SHAPE_LINE)));

_Static_assert(SHAPE_LINE + sizeof(struct shape) + 2 * sizeof(uint16_t) * UINT8_MAX +
			       WALK_MAX_MODULES * sizeof(struct shape_module) <=
		       (size_t) SHAPE_SPARE_LINES * SHAPE_LINE,
	       "junk in the last line is not read past the table");

bool shape_matches_modules(struct shape_finder *finder, const uint8_t *next, uintptr_t base,
			   uint64_t missing_terms)
{
	const volatile struct shape_module *kept = (const void *) next;
	const unsigned count = finder->walk.module_count;
	struct walk_module *modules = finder->walk.modules;
	uint32_t places[WALK_MAX_MODULES];

	if (count > WALK_MAX_MODULES)
		return false;
	for (unsigned i = 0; i < count; i++) {
		places[i] = kept[i].place;
		modules[i].identity = kept[i].identity;
		missing_terms -= checksum_of_module(i, places[i], modules[i].identity);
	}
	if (missing_terms)
		return false;
	/* Innermost first: a frame is known to be live only if the modules before it are unchanged.
	 */
	for (unsigned i = 0; i < count; i++) {
		uintptr_t address = stack_word_at(base, places[i]) & arch_address_mask();
		struct module_range range;

		if (!module_recheck(&finder->modules, address - 1, modules[i].identity, &range))
			return false;
		modules[i].start = range.start;
		modules[i].end = range.end;
		modules[i].is_certain = true;
	}
	return true;
}

bool shape_find_by_key(struct shape_finder *finder, const struct shape_query *query,
		       uint64_t context)
{
	const uint64_t key = shape_key(query, context);
	const uint32_t *bucket = shape_bucket(key);
	const uintptr_t base = shape_base(query);

	for (unsigned ways = shape_ways_of(bucket, key); ways; ways &= ways - 1) {
		unsigned line = shape_first_line(bucket, ways);

		if (shape_matches(finder, line, base, context)) {
			shape_learn_order(finder, context, line, false);
			shape_move_on(finder, line);
			return true;
		}
	}
	return false;
}
