/* Writes the numbers of a packed event's columns. */
#ifndef PACKER_COLUMN_NUMBERS_H
#define PACKER_COLUMN_NUMBERS_H

#include <endian.h>
#include <string.h>

#include "common/format/packed_format.h"

/*
 * Writes unsigned LEB128, and may scribble on the three bytes after it. Lengths vary too much for
 * the processor to predict, so the usual ones take no branch.
 */
static ALWAYS_INLINE uint8_t *put_number(uint8_t *out, uint64_t number)
{
	uint32_t bytes, more;

	for (; unlikely(number >> 28); number >>= 7)
		*out++ = number | 0x80;
	more = (31 - __builtin_clz(number | 1)) * 37 >> 8;
	bytes = (number & 0x7f) | (number << 1 & 0x7f00) | (number << 2 & 0x7f0000) |
		(number << 3 & 0x7f000000);
	bytes = htole32(bytes | 0x808080 >> (24 - 8 * more));
	memcpy(out, &bytes, sizeof(bytes));
	return out + more + 1;
}

static ALWAYS_INLINE uint8_t *put_number_if(uint8_t *out, uint64_t number, bool is_wanted)
{
	return out + ((put_number(out, number) - out) & -(intptr_t) is_wanted);
}

#endif
