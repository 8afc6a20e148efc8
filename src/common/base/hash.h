/* SPDX-License-Identifier: MIT */
/* Fast 64-bit hashing of words, for code that may not call a library. */
#ifndef COMMON_BASE_HASH_H
#define COMMON_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Odd numbers with no pattern: the fractions of the golden ratio and of the roots of 2, 3 and 5. */
#define HASH_KEY_0 UINT64_C(0x9e3779b97f4a7c15)
#define HASH_KEY_1 UINT64_C(0x6a09e667f3bcc909)
#define HASH_KEY_2 UINT64_C(0xbb67ae8584caa73b)
#define HASH_KEY_3 UINT64_C(0x3c6ef372fe94f82b)

/* The two halves of the 128-bit product, folded together. */
static inline uint64_t hash_fold(uint64_t a, uint64_t b)
{
#if defined(__x86_64__)
	/* gcc passes a 128-bit product through memory when registers are short. */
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

/* Each position has keys of its own, so the products are independent and run in parallel. */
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
