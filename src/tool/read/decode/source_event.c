/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/source_event.h"

#include <stdio.h>

char *source_hex(const struct source_event *event, enum role role)
{
	struct plain_value bytes = source_array(event, role);
	char *text = xcalloc(bytes.number + 1, 2);

	for (uint64_t i = 0; i < bytes.number; i++)
		sprintf(text + 2 * i, "%02x", ((const uint8_t *) bytes.data)[i]);
	return text;
}

int64_t source_packed_time(const struct source_event *event, int64_t time, uint64_t cycles)
{
	uint64_t claimed = source_number(event, ROLE_TIME, cycles);

	/* A gap has no place in time, and must not hold back the packed events that follow it. */
	if (source_has(event, ROLE_TEXT))
		return 0;
	return claimed < cycles ? (int64_t) ((uint64_t) time - (cycles - claimed)) : time;
}
