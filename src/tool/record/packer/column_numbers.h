/* SPDX-License-Identifier: MIT */
/* Writes the numbers of a packed event's columns. */
#ifndef TOOL_RECORD_PACKER_COLUMN_NUMBERS_H
#define TOOL_RECORD_PACKER_COLUMN_NUMBERS_H

#include "protocol/events/packed_format.h"

/* Writes unsigned LEB128. */
static ALWAYS_INLINE uint8_t *put_number(uint8_t *out, uint64_t number)
{
	for (; unlikely(number >> 7); number >>= 7)
		*out++ = number | 0x80;
	*out = number;
	return out + 1;
}

#endif
