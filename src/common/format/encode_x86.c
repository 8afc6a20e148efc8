/* SPDX-License-Identifier: MIT */
/* Converts addresses to hex with AVX2, four at a time. */
#include "common/format/encode_x86.h"

#ifdef __x86_64__

#include <cpuid.h>
#include <immintrin.h>

#include "common/base/compiler.h"

#define AVX2 __attribute__((target("avx2,lzcnt")))
#define BOTH_LANES(bytes) _mm256_broadcastsi128_si256(bytes)

AVX2 static ALWAYS_INLINE size_t leading_zeroes(uintptr_t address)
{
	return _lzcnt_u64(address) / 4;
}

/*
 * Whether the vector code can handle all four addresses. It cannot handle 0, STACK_ADDRESS_SIGNAL,
 * or any other value that may have more than 13 digits.
 */
AVX2 static ALWAYS_INLINE bool are_ordinary(__m256i four)
{
	return _mm256_testz_si256(_mm256_sub_epi64(four, _mm256_set1_epi64x(1)),
				  _mm256_set1_epi64x(-(1LL << 51)));
}

/* The common case: addresses in libraries and in position-independent programs have 12 digits. */
AVX2 static ALWAYS_INLINE bool have_twelve_digits(__m256i four)
{
	const __m256i above_least = _mm256_sub_epi64(four, _mm256_set1_epi64x(1LL << 44));

	return _mm256_testz_si256(four | above_least, _mm256_set1_epi64x(-(1LL << 48)));
}

/*
 * Shifts each address left until it has 13 digits. AVX2 cannot count leading zeroes, so this
 * converts the address to a double and reads the exponent.
 */
AVX2 static ALWAYS_INLINE __m256i shift_left(__m256i four)
{
	const __m256d two_to_the_52 = _mm256_set1_pd(0x1p52);
	__m256d exact = _mm256_or_pd(_mm256_castsi256_pd(four), two_to_the_52) - two_to_the_52;
	__m256i exponents = _mm256_srli_epi64(_mm256_castpd_si256(exact), 52);

	return _mm256_sllv_epi64(four, (1023 + 51 - exponents) & ~3);
}

/* Converts each address to 16 digits. The first three are zeroes, which become " 0x". */
AVX2 static ALWAYS_INLINE void spell_four(__m256i shifted, __m128i ret[4])
{
	const __m256i digits = BOTH_LANES(_mm_loadu_si128((const __m128i *) "0123456789abcdef"));
	const __m256i prefix = BOTH_LANES(_mm_cvtsi32_si128((' ' ^ '0') | ('x' ^ '0') << 16));
	const __m256i highest_first =
		BOTH_LANES(_mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8));
	const __m256i nibble = _mm256_set1_epi8(15);
	__m256i bytes = _mm256_shuffle_epi8(shifted, highest_first);
	__m256i high = _mm256_shuffle_epi8(digits, _mm256_srli_epi64(bytes, 4) & nibble);
	__m256i low = _mm256_shuffle_epi8(digits, bytes & nibble);
	__m256i even = _mm256_unpacklo_epi8(high, low) ^ prefix;
	__m256i odd = _mm256_unpackhi_epi8(high, low) ^ prefix;

	ret[0] = _mm256_castsi256_si128(even);
	ret[1] = _mm256_castsi256_si128(odd);
	ret[2] = _mm256_extracti128_si256(even, 1);
	ret[3] = _mm256_extracti128_si256(odd, 1);
}

/*
 * Encodes the last one to three addresses without branching on count. It always stores three words,
 * but advances the output only past the first count of them.
 */
AVX2 static ALWAYS_INLINE char *encode_last(char *out, const uintptr_t *addresses, size_t count)
{
	const uintptr_t last[] = { addresses[0], addresses[count / 2], addresses[count - 1] };
	const __m256i four = _mm256_setr_epi64x((long long) last[0], (long long) last[1],
						(long long) last[2], 1);
	__m128i words[4];

	if (unlikely(!are_ordinary(four)))
		return encode_addresses_portably(out, addresses, count);
	spell_four(shift_left(four), words);
#pragma GCC unroll 3
	for (size_t i = 0; i < ARRAY_SIZE(last); i++) {
		_mm_storeu_si128((__m128i *) out, words[i]);
		out += (ENCODE_LONGEST_ADDRESS - leading_zeroes(last[i])) & -(size_t) (i < count);
	}
	return out;
}

AVX2 static char *encode_avx2(char *out, const uintptr_t *addresses, size_t count)
{
	const ptrdiff_t usual_length = sizeof(" 0x123456789abc") - 1;
	ptrdiff_t at = 0;

	for (; count >= 4; count -= 4, addresses += 4, out += 4 * usual_length) {
		__m256i four = _mm256_loadu_si256((const __m256i *) addresses);
		__m128i words[4];

		if (!have_twelve_digits(four))
			break;
		spell_four(_mm256_slli_epi64(four, 4), words);
#pragma GCC unroll 4
		for (ptrdiff_t i = 0; i < 4; i++)
			_mm_storeu_si128((__m128i *) &out[i * usual_length], words[i]);
	}
	for (; count >= 4; count -= 4, addresses += 4, at += 4L * ENCODE_LONGEST_ADDRESS) {
		__m256i four = _mm256_loadu_si256((const __m256i *) addresses);
		__m128i words[4];

		/*
		 * The portable code encodes all the remaining addresses. If the loop continued
		 * after this call, its constants could not stay in registers.
		 */
		if (unlikely(!are_ordinary(four)))
			return encode_addresses_portably(out + at, addresses, count);
		spell_four(shift_left(four), words);
#pragma GCC unroll 4
		for (ptrdiff_t i = 0; i < 4; i++) {
			_mm_storeu_si128((__m128i *) &out[at + i * ENCODE_LONGEST_ADDRESS],
					 words[i]);
			at -= (ptrdiff_t) leading_zeroes(addresses[i]);
		}
	}
	return count ? encode_last(out + at, addresses, count) : out + at;
}

address_encoder *x86_address_encoder(void)
{
	unsigned eax, ebx, ecx, edx;

	__builtin_cpu_init();
	if (__builtin_cpu_supports("avx2") && __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) &&
	    ecx & bit_LZCNT)
		return encode_avx2;
	return NULL;
}

#else

address_encoder *x86_address_encoder(void)
{
	return NULL;
}

#endif
