/* SPDX-License-Identifier: MIT */
/* Repeatable random numbers for property tests: a linear congruence, with its high bits mixed down.
 */
#ifndef TESTS_SEEDED_H
#define TESTS_SEEDED_H

#include <stdint.h>

static inline uint64_t seeded_next(uint64_t *state)
{
	uint64_t bits = *state = *state * UINT64_C(6364136223846793005) + 1;

	bits = (bits ^ bits >> 32) * UINT64_C(0xbb67ae8584caa73b);
	return bits ^ bits >> 32;
}

static inline unsigned seeded_below(uint64_t *state, unsigned bound)
{
	return seeded_next(state) % bound;
}

#endif
