/* SPDX-License-Identifier: MIT */
#include "common/format/encode.h"

#include "common/base/compiler.h"
#include "common/base/string.h"
#include "common/format/encode_x86.h"

char *encode_hex_digits(char *out, uint64_t number)
{
	for (int shift = (63 - __builtin_clzll(number | 1)) & ~3; shift >= 0; shift -= 4)
		*out++ = "0123456789abcdef"[number >> shift & 15];
	return out;
}

/*
 * Returns eight hex digits in one integer, ordered so that storing it writes the most significant
 * digit first.
 */
static uint64_t eight_hex_digits(uint32_t half)
{
	const uint64_t ones = UINT64_C(0x0101010101010101);
	uint64_t digits = half;

	digits = (digits | digits << 16) & UINT64_C(0x0000ffff0000ffff);
	digits = (digits | digits << 8) & UINT64_C(0x00ff00ff00ff00ff);
	digits = (digits | digits << 4) & ones * 15;
	digits += ones * '0' + ((digits + ones * 6) >> 4 & ones) * ('a' - '0' - 10);
	return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? __builtin_bswap64(digits) : digits;
}

char *encode_addresses_portably(char *out, const uintptr_t *addresses, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint64_t address = addresses[i];
		int unused_bits = __builtin_clzll(address | 1) & ~3;
		uint64_t high = eight_hex_digits(address << unused_bits >> 32);
		uint64_t low = eight_hex_digits(address << unused_bits);

		if (addresses[i] == STACK_ADDRESS_SIGNAL) {
			out = string_append(out, " " STACK_WORD_SIGNAL);
			continue;
		}
		__builtin_memcpy(out, " 0x", 4);
		__builtin_memcpy(out + 3, &high, sizeof(high));
		__builtin_memcpy(out + 11, &low, sizeof(low));
		out += ENCODE_LONGEST_ADDRESS - unused_bits / 4;
	}
	return out;
}

char *(*encode_addresses)(char *out, const uintptr_t *addresses,
			  size_t count) = encode_addresses_portably;

bool encode_use_vectors(void)
{
	address_encoder *encoder = x86_address_encoder();

	if (encoder)
		encode_addresses = encoder;
	return encoder;
}

/*
 * Returns the values of eight decimal digits, one in each byte, with the most significant digit in
 * the lowest byte. The multiplications divide all lanes at once, first by 100 and then by 10.
 */
static uint64_t eight_decimal_digits(uint32_t number)
{
	uint64_t lanes = number / 10000 | (uint64_t) (number % 10000) << 32;
	uint64_t high = lanes * 10486 >> 20 & UINT64_C(0x0000007f0000007f);

	lanes = high | (lanes - high * 100) << 16;
	high = lanes * 103 >> 10 & UINT64_C(0x000f000f000f000f);
	return high | (lanes - high * 10) << 8;
}

static ALWAYS_INLINE char *put_digits(char *out, uint64_t digits, int skipped)
{
	uint64_t text = digits >> 8 * skipped | UINT64_C(0x0101010101010101) * '0';

	if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
		text = __builtin_bswap64(text);
	__builtin_memcpy(out, &text, sizeof(text));
	return out + 8 - skipped;
}

/* Converts eight digits at a time, because an id's definition can hold two 20-digit numbers. */
static char *encode_decimal(char *out, uint64_t number)
{
	const uint64_t group = 100000000, high = number / group, highest = high / group;
	const uint64_t first = eight_decimal_digits(highest ?: high ?: number);

	out = put_digits(out, first, __builtin_ctzll(first | UINT64_C(1) << 56) / 8);
	if (highest)
		out = put_digits(out, eight_decimal_digits(high % group), 0);
	return high ? put_digits(out, eight_decimal_digits(number % group), 0) : out;
}

char *encode_id(char *out, uint64_t id)
{
	*out++ = ' ';
	*out++ = STACK_SIGIL_ID;
	return encode_decimal(out, id);
}

char *encode_borrow(char *out, uint64_t id, unsigned from, unsigned count)
{
	*out++ = ' ';
	*out++ = STACK_SIGIL_BORROW;
	out = encode_decimal(out, id);
	*out++ = ':';
	out = encode_decimal(out, from);
	*out++ = ':';
	return encode_decimal(out, count);
}

char *encode_end(char *out, enum stack_end end)
{
	if (end == STACK_COMPLETE)
		return out;
	return string_append(out, end == STACK_CUT ? " " STACK_WORD_CUT : " " STACK_WORD_UNSURE);
}
