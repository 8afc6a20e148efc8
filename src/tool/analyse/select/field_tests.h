/* SPDX-License-Identifier: MIT */
/* The conditions of --field, such as "size>4096" or "topic=/scan*". */
#ifndef TOOL_ANALYSE_SELECT_FIELD_TESTS_H
#define TOOL_ANALYSE_SELECT_FIELD_TESTS_H

#include "tool/model/field.h"

/* A comparison is the set of the orders that pass it. */
enum field_order {
	IS_LESS = 1 << 0,
	IS_EQUAL = 1 << 1,
	IS_GREATER = 1 << 2,
};

struct field_test {
	const char *typed;
	char *name, *text;
	unsigned passing_orders;
	bool is_number, is_integer, is_negative; /* of the text */
	uint64_t integer;			 /* with its sign extended */
	double real;
};

/* Returns NULL, or what is wrong with it. Either way, it needs field_test_deinit. */
const char *field_test_parse(const char *typed, struct field_test *ret);
void field_test_deinit(struct field_test *test);

/* Whether it makes sense for such a value: a text is neither less nor greater than a number. */
bool field_test_applies(const struct field_test *test, const struct field_value *value);

/* The label is another name for the value, or NULL. */
bool field_test_passes(const struct field_test *test, const struct field_value *value,
		       const char *label);

#endif
