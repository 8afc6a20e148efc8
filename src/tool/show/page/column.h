/* SPDX-License-Identifier: MIT */
/* A long list of numbers in the page: variable-length integers, deflated, in Base64. */
#ifndef TOOL_SHOW_PAGE_COLUMN_H
#define TOOL_SHOW_PAGE_COLUMN_H

#include "tool/show/formats/json.h"

/* All zeroes is an empty one. */
struct column {
	VECTOR(uint8_t) bytes;
	int64_t last;
};

void column_add(struct column *column, int64_t number);

/* Adds the difference from the last number, for a column that the page sums up again. */
void column_add_step(struct column *column, int64_t number);

/* Frees it. */
void column_write(struct json *json, const char *key, struct column *column);

/* A JSON value that is written aside, until it is known to fit. */
struct json_draft {
	struct json json;
	char *text;
	size_t size;
};

struct json *draft_begin(struct json_draft *draft);

/* Frees the draft. Returns whether it fitted in the room, which it then takes from. */
bool draft_commit(struct json_draft *draft, struct json *json, const char *key, size_t *room);

#endif
