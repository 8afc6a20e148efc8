/* Writes the numbers of a packed event's columns. */
#ifndef PACKER_COLUMN_NUMBERS_H
#define PACKER_COLUMN_NUMBERS_H

#include <endian.h>
#include <string.h>

#include "common/format/packed_format.h"

/*
 * Writes unsigned LEB128, and may scribble on the byte after it. The processor cannot predict
 * whether a number has one byte or two, so that takes no branch.
 */
static ALWAYS_INLINE uint8_t *put_number(uint8_t *out, uint64_t number)
{
	uint16_t bytes;
	unsigned has_two;

	for (; unlikely(number >> 14); number >>= 7)
		*out++ = number | 0x80;
	has_two = number >= 0x80;
	bytes = htole16(number + (number & 0x3f80) + (has_two << 7));
	memcpy(out, &bytes, sizeof(bytes));
	return out + 1 + has_two;
}

static ALWAYS_INLINE uint8_t *put_number_if(uint8_t *out, uint64_t number, bool is_wanted)
{
	return put_number(out, number & -(uint64_t) is_wanted) - !is_wanted;
}

#endif
