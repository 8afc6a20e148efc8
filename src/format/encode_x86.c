/* Addresses to hex with vector instructions. */
#include "format/encode_x86.h"

#ifdef __x86_64__

#include <immintrin.h>

#include "base/compiler.h"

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

address_encoder *x86_address_encoder(enum encode_method method)
{
	__builtin_cpu_init();
	if (method == ENCODE_SSSE3)
		return __builtin_cpu_supports("ssse3") ? encode_ssse3 : NULL;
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
