/* SPDX-License-Identifier: MIT */
/* A long list of numbers in the page: variable-length integers, deflated, in Base64. */
#ifndef TOOL_SHOW_PAGE_COLUMN_H
#define TOOL_SHOW_PAGE_COLUMN_H

#include "tool/show/formats/json.h"

/* A struct of zeroes is an empty column. */
struct column {
	size_t leading_zeroes; /* these are only counted, since many columns hold nothing else */
	VECTOR(uint8_t) bytes;
	int64_t last;
};

static inline void column_add(struct column *column, int64_t number)
{
	/* The sign goes in the lowest bit, so that a small negative number is short too. */
	uint64_t rest = number < 0 ? ~((uint64_t) number << 1) : (uint64_t) number << 1;

	if (!number && !column->bytes.count) {
		column->leading_zeroes++;
		return;
	}
	for (; rest >= 0x80; rest >>= 7)
		vector_push(&column->bytes, rest | 0x80);
	vector_push(&column->bytes, rest);
}

/*
 * Adds the difference from the previous number, which compresses better. Write such a column inside
 * an object with the key "steps", so that the script adds the differences up again.
 */
static inline void column_add_step(struct column *column, int64_t number)
{
	column_add(column, number - column->last);
	column->last = number;
}

/* Writes the column, and frees it. */
void column_write(struct json *json, const char *key, struct column *column);

/* A JSON value that is written to memory first, since it may be too large for the page. */
struct json_draft {
	struct json json;
	char *text;
	size_t size;
};

struct json *draft_begin(struct json_draft *draft);

/*
 * If the draft has at most `room` bytes, this copies it to the JSON, subtracts its size from `room`
 * and returns true. It frees the draft in either case.
 */
bool draft_commit(struct json_draft *draft, struct json *json, const char *key, size_t *room);

#endif
