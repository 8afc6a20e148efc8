/* SPDX-License-Identifier: MIT */
/* Fast, non-cryptographic 64-bit hash functions, for code that may not call a library. */
#ifndef COMMON_BASE_HASH_H
#define COMMON_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/*
 * Odd constants with no pattern: the fractional parts of the golden ratio and of the square roots
 * of 2, 3 and 5.
 */
#define HASH_KEY_0 UINT64_C(0x9e3779b97f4a7c15)
#define HASH_KEY_1 UINT64_C(0x6a09e667f3bcc909)
#define HASH_KEY_2 UINT64_C(0xbb67ae8584caa73b)
#define HASH_KEY_3 UINT64_C(0x3c6ef372fe94f82b)

/* Multiplies a by b, and returns the XOR of the two halves of the 128-bit product. */
static inline uint64_t hash_fold(uint64_t a, uint64_t b)
{
#if defined(__x86_64__)
	/* With __int128, gcc spills the product to memory when it is short of registers. */
	__asm__("mulq %1" : "+a"(a), "+d"(b) : : "cc");
	return a ^ b;
#elif defined(__SIZEOF_INT128__)
	unsigned __int128 product = (unsigned __int128) a * b;

	return (uint64_t) product ^ (uint64_t) (product >> 64);
#else
	uint64_t a_low = (uint32_t) a, b_low = (uint32_t) b;
	uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
	uint64_t carry = a_low * (b >> 32) + (uint32_t) middle;

	return a * b ^ ((a >> 32) * (b >> 32) + (middle >> 32) + (carry >> 32));
#endif
}

static inline uint64_t hash_pair(uint64_t a, uint64_t b)
{
	return hash_fold(a ^ HASH_KEY_1, b ^ HASH_KEY_2);
}

/*
 * Hashes an array of machine words. Each position has its own keys, so no multiplication depends on
 * another, and the processor runs them in parallel.
 */
static inline uint64_t hash_words(const uintptr_t *words, size_t count, uint64_t seed)
{
	uint64_t even = HASH_KEY_1, odd = HASH_KEY_2, sum = 0;
	size_t i = 0;

	for (; i + 1 < count; i += 2) {
		sum += hash_fold(words[i] ^ even, words[i + 1] ^ odd);
		even += HASH_KEY_0;
		odd += HASH_KEY_3;
	}
	if (i < count)
		sum += hash_fold(words[i] ^ even, odd);
	return sum + hash_pair(seed, count);
}

static inline uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed)
{
	uint64_t even = HASH_KEY_1, odd = HASH_KEY_2, sum = hash_pair(seed, size), pair[2] = { 0 };
	const uint8_t *next = bytes;

	if (size < sizeof(pair)) {
		for (size_t i = 0; i < size; i++)
			pair[i / sizeof(*pair)] = pair[i / sizeof(*pair)] << 8 | next[i];
	} else {
		/* The last pair may overlap the one before. */
		const uint8_t *last = next + size - sizeof(pair);

		for (; next < last; next += sizeof(pair)) {
			__builtin_memcpy(pair, next, sizeof(pair));
			sum += hash_fold(pair[0] ^ even, pair[1] ^ odd);
			even += HASH_KEY_0;
			odd += HASH_KEY_3;
		}
		__builtin_memcpy(pair, last, sizeof(pair));
	}
	return hash_pair(sum + hash_fold(pair[0] ^ even, pair[1] ^ odd), size);
}

#endif
