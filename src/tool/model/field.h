/* SPDX-License-Identifier: MIT */
/* The value of one of an event's fields, found by its name. */
#ifndef TOOL_MODEL_FIELD_H
#define TOOL_MODEL_FIELD_H

#include "tool/base/util/string_pool.h"
#include "tool/model/event.h"

enum field_value_type {
	FIELD_IS_INTEGER,
	FIELD_IS_REAL,
	FIELD_IS_TEXT,	/* also an array, spelled as view spells it */
	FIELD_IS_LABEL, /* an enumeration, which has both an integer and a text */
};

/* A zeroed value is empty. A value can be reused, and then keeps the memory of its text. */
struct field_value {
	enum field_value_type type;
	bool is_signed, is_hexadecimal;
	uint64_t integer; /* with its sign extended */
	double real;
	VECTOR(char) text; /* the count leaves out the NUL after it */
};

void field_value_deinit(struct field_value *value);

/* Looks in the payload, and then in the contexts. Returns false if neither has that name. */
bool event_find_field(const struct event *event, const char *name, struct field_value *ret);

bool event_has_fields(const struct event *event, enum field_set set);

/* Equal values have equal keys. */
uint64_t field_value_key(const struct field_value *value);

/* Adds the value's text to the pool, and returns the text's number there. */
uint32_t field_value_spell(const struct field_value *value, struct string_pool *pool);

#endif
