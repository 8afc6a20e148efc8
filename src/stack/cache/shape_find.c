/* SPDX-License-Identifier: MIT */
#include "stack/cache/shape_find.h"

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
	uint64_t stamp = shape_modules_stamp(missing_terms), identities[WALK_MAX_MODULES];
	uint32_t places[WALK_MAX_MODULES];

	if (count > WALK_MAX_MODULES)
		return false;
	for (unsigned i = 0; i < count; i++) {
		places[i] = kept[i].place;
		identities[i] =
			kept[i].masked_identity ^ shape_identity_mask(finder->checksum, places[i]);
		missing_terms -= checksum_of_module(i, identities[i]);
	}
	if (missing_terms)
		return false;
	finder->walk.modules_stamp = 0;
	signal_fence();
	/*
	 * Check the innermost module first. A frame is known to be real only if the modules of the
	 * frames inside it are unchanged.
	 */
	for (unsigned i = 0; i < count; i++) {
		uintptr_t address = stack_word_at(base, places[i]) & arch_address_mask();
		struct module_range range;
		const enum module_sameness sameness =
			module_recheck(&finder->modules, address - 1, identities[i], &range);

		if (sameness == MODULE_IS_ANOTHER)
			return false;
		if (sameness != MODULE_STAYS_SAME)
			stamp = 0;
		modules[i].identity = identities[i];
		modules[i].start = range.start;
		modules[i].end = range.end;
		modules[i].is_certain = true;
	}
	signal_fence();
	finder->walk.modules_stamp = stamp;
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
