/* SPDX-License-Identifier: MIT */
/* The conditions of --field, such as "size>4096" or "topic=/scan*". */
#ifndef TOOL_ANALYSE_SELECT_FIELD_TESTS_H
#define TOOL_ANALYSE_SELECT_FIELD_TESTS_H

#include "tool/model/field.h"

/*
 * An operator is stored as the set of the orders that pass. For example, ">=" is IS_GREATER |
 * IS_EQUAL.
 */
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

/* Returns NULL, or a message that says what is wrong. Call field_test_deinit in either case. */
const char *field_test_parse(const char *typed, struct field_test *ret);
void field_test_deinit(struct field_test *test);

/*
 * Whether the test makes sense for this value. For example, a text is neither less nor greater than
 * a number.
 */
bool field_test_applies(const struct field_test *test, const struct field_value *value);

/* The label is another name for the value, or NULL. */
bool field_test_passes(const struct field_test *test, const struct field_value *value,
		       const char *label);

#endif
