/* SPDX-License-Identifier: MIT */
/*
 * Draws the number of bytes until the next heap sample. It uses only integer arithmetic, so that
 * the program's floating-point flags are not changed.
 */
#ifndef RECORDER_HOOKS_HEAP_SAMPLE_GAP_H
#define RECORDER_HOOKS_HEAP_SAMPLE_GAP_H

#include <stdint.h>

#define LARGEST_SAMPLE_INTERVAL (UINT32_C(1) << 30)

/* Returns -ln(random / 2^64), with 32 bits after the point. Each squaring gives one bit of it. */
static inline uint64_t negative_logarithm(uint64_t random)
{
	const uint64_t ln_2 = 0xb17217f8;
	unsigned zeroes = __builtin_clzll(random | 1);
	uint64_t mantissa = (random | 1) << zeroes >> 32, fraction = 0;

	for (int bit = 31; bit >= 0; bit--) {
		uint64_t square = mantissa * mantissa, is_two_or_more = square >> 63;

		fraction |= is_two_or_more << bit;
		mantissa = square >> (31 + is_two_or_more);
	}
	return (zeroes + 1) * ln_2 - (fraction * ln_2 >> 32);
}

/* Returns an exponentially distributed value whose mean is interval, rounded down. */
static inline uint64_t sample_gap(uint32_t interval, uint64_t random)
{
	uint64_t factor = negative_logarithm(random);

	return (factor >> 32) * interval + ((factor & UINT32_MAX) * interval >> 32);
}

#endif
