/* SPDX-License-Identifier: MIT */
#include "tool/show/page/phases.h"

/* Returns whether some pair's first stretch has opened, or its last stretch has closed. */
static bool pass_tracepoint(uint32_t *depths, size_t count, size_t passed)
{
	bool has_changed = false;

	for (size_t other = 0; other < count; other++) {
		uint32_t *closed = &depths[other * count + passed];

		if (other != passed && *closed)
			has_changed |= !--*closed;
		has_changed |= !depths[passed * count + other]++;
	}
	/* From a tracepoint to itself, each event ends one stretch and begins the next. */
	depths[passed * count + passed] = 1;
	return has_changed;
}

void phase_advance(struct thread_phase *phase, struct string_pool *phases,
		   const name_list *tracepoints, uint32_t name)
{
	const size_t count = tracepoints->count;
	size_t passed = 0;
	char *digits;

	while (passed < count && tracepoints->items[passed] != name)
		passed++;
	if (passed == count)
		return;
	phase->depths = phase->depths ?: xcalloc(count * count, sizeof(*phase->depths));
	if (!pass_tracepoint(phase->depths, count, passed))
		return;
	digits = xcalloc(count * count + 1, 1);
	for (size_t pair = 0; pair < count * count; pair++)
		digits[pair] = phase->depths[pair] ? '1' : '0';
	phase->number = string_pool_add(phases, digits);
	free(digits);
}
