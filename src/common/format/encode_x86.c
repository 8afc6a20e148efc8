/* Addresses to hex with vector instructions. */
#include "common/format/encode_x86.h"

#ifdef __x86_64__

#include <cpuid.h>
#include <immintrin.h>

#include "common/base/compiler.h"

#define HEX_DIGITS _mm_loadu_si128((const __m128i *) "0123456789abcdef")

__attribute__((target("ssse3"))) static char *encode_ssse3(char *out, const uintptr_t *addresses,
							   size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int unused_bits = __builtin_clzll(addresses[i] | 1) & ~3;
		__m128i bytes = _mm_cvtsi64_si128(
			(long long) __builtin_bswap64(addresses[i] << unused_bits));
		__m128i nibbles = _mm_and_si128(_mm_unpacklo_epi8(_mm_srli_epi64(bytes, 4), bytes),
						_mm_set1_epi8(15));

		if (unlikely(addresses[i] == STACK_ADDRESS_SIGNAL)) {
			out = encode_addresses_portably(out, &addresses[i], 1);
			continue;
		}
		__builtin_memcpy(out, " 0x", 4);
		_mm_storeu_si128((__m128i *) (out + 3), _mm_shuffle_epi8(HEX_DIGITS, nibbles));
		out += ENCODE_LONGEST_ADDRESS - unused_bits / 4;
	}
	return out;
}

#define AVX2 __attribute__((target("avx2,lzcnt")))
#define BOTH_LANES(bytes) _mm256_broadcastsi128_si256(bytes)

AVX2 static ALWAYS_INLINE char *put_word(char *out, __m128i text, uintptr_t address)
{
	_mm_storeu_si128((__m128i *) out, text);
	return out + ENCODE_LONGEST_ADDRESS - _lzcnt_u64(address) / 4;
}

/* Until each has 13 digits. AVX2 cannot count bits, but a double's exponent does. */
AVX2 static ALWAYS_INLINE __m256i shift_left(__m256i four)
{
	const __m256d two_to_the_52 = _mm256_set1_pd(0x1p52);
	__m256d exact = _mm256_or_pd(_mm256_castsi256_pd(four), two_to_the_52) - two_to_the_52;
	__m256i exponents = _mm256_srli_epi64(_mm256_castpd_si256(exact), 52);

	return _mm256_sllv_epi64(four, (1023 + 51 - exponents) & ~3);
}

/* Each address becomes 16 digits. The first three are zeroes, and make way for " 0x". */
AVX2 static char *encode_avx2(char *out, const uintptr_t *addresses, size_t count)
{
	const __m256i prefix = BOTH_LANES(_mm_cvtsi32_si128((' ' ^ '0') | ('x' ^ '0') << 16));
	const __m256i highest_first =
		BOTH_LANES(_mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8));
	const __m256i nibble = _mm256_set1_epi8(15);

	for (; count >= 4; count -= 4, addresses += 4) {
		__m256i four = _mm256_loadu_si256((const __m256i *) addresses);
		__m256i less_one = _mm256_sub_epi64(four, _mm256_set1_epi64x(1));
		__m256i bytes, high, low, even, odd;

		if (unlikely(!_mm256_testz_si256(four | less_one,
						 _mm256_set1_epi64x(-(1LL << 52))))) {
			out = encode_addresses_portably(out, addresses, 4);
			continue;
		}
		bytes = _mm256_shuffle_epi8(shift_left(four), highest_first);
		high = _mm256_shuffle_epi8(BOTH_LANES(HEX_DIGITS),
					   _mm256_srli_epi64(bytes, 4) & nibble);
		low = _mm256_shuffle_epi8(BOTH_LANES(HEX_DIGITS), bytes & nibble);
		even = _mm256_unpacklo_epi8(high, low) ^ prefix;
		odd = _mm256_unpackhi_epi8(high, low) ^ prefix;
		out = put_word(out, _mm256_castsi256_si128(even), addresses[0]);
		out = put_word(out, _mm256_castsi256_si128(odd), addresses[1]);
		out = put_word(out, _mm256_extracti128_si256(even, 1), addresses[2]);
		out = put_word(out, _mm256_extracti128_si256(odd, 1), addresses[3]);
	}
	return encode_ssse3(out, addresses, count);
}

#define EACH_LANE(...) _mm512_broadcast_i32x4(_mm_setr_epi8(__VA_ARGS__))

/* Each 16-byte lane becomes " 0x" and 13 digits of one address; leading zeroes are squeezed out. */
__attribute__((
	target("avx512f,avx512bw,avx512cd,avx512vl,avx512vbmi,avx512vbmi2,popcnt"))) static char *
encode_avx512(char *out, const uintptr_t *addresses, size_t count)
{
	const __m512i twice_each = _mm512_setr_epi64(0, 0, 1, 1, 2, 2, 3, 3);
	const __m512i nibble_bits =
		EACH_LANE(0, 0, 0, 48, 44, 40, 36, 32, 28, 24, 20, 16, 12, 8, 4, 0);
	const __m512i most_leading_zeroes =
		EACH_LANE(64, 64, 64, 15, 19, 23, 27, 31, 35, 39, 43, 47, 51, 55, 59, 64);
	const __m512i prefix = EACH_LANE(' ', '0', 'x', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
	const __mmask64 digit_places = 0xfff8fff8fff8fff8;

	for (size_t done = 0; done < count; done += 4) {
		size_t group = count - done < 4 ? count - done : 4;
		__m256i four = _mm256_maskz_loadu_epi64((1 << group) - 1, addresses + done);
		__m512i words = _mm512_permutexvar_epi64(twice_each, _mm512_castsi256_si512(four));
		__m512i nibbles = _mm512_and_si512(_mm512_multishift_epi64_epi8(nibble_bits, words),
						   _mm512_set1_epi8(15));
		__m512i text = _mm512_mask_shuffle_epi8(
			prefix, digit_places, _mm512_broadcast_i32x4(HEX_DIGITS), nibbles);
		__m512i leading_zeroes =
			_mm512_shuffle_epi8(_mm512_lzcnt_epi64(words), _mm512_setzero_si512());
		__mmask64 kept = _mm512_mask_cmple_epu8_mask(UINT64_MAX >> (64 - 16 * group),
							     leading_zeroes, most_leading_zeroes);

		if (unlikely(_mm256_test_epi64_mask(four, _mm256_set1_epi64x(-(1LL << 52))))) {
			out = encode_addresses_portably(out, addresses + done, group);
			continue;
		}
		_mm512_storeu_si512(out, _mm512_maskz_compress_epi8(kept, text));
		out += __builtin_popcountll(kept);
	}
	return out;
}

static bool has_lzcnt(void)
{
	unsigned eax, ebx, ecx, edx;

	return __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && ecx & bit_LZCNT;
}

address_encoder *x86_address_encoder(enum encode_method method)
{
	__builtin_cpu_init();
	if (method == ENCODE_SSSE3)
		return __builtin_cpu_supports("ssse3") ? encode_ssse3 : NULL;
	if (method == ENCODE_AVX2)
		return __builtin_cpu_supports("avx2") && has_lzcnt() ? encode_avx2 : NULL;
	if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
	    __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
	    __builtin_cpu_supports("avx512vbmi2"))
		return encode_avx512;
	return NULL;
}

#else

address_encoder *x86_address_encoder(enum encode_method method)
{
	(void) method;
	return NULL;
}

#endif
