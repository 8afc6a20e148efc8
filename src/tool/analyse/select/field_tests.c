/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/field_tests.h"

#include <errno.h>
#include <math.h>

#include "tool/analyse/select/function_patterns.h"
#include "tool/base/util/size.h"
#include "tool/base/util/strings.h"
#include "tool/model/moment.h"

/* The longer ones first. */
static const struct {
	const char *sign;
	unsigned passing_orders;
} comparisons[] = {
	{ "!=", IS_LESS | IS_GREATER },
	{ "<=", IS_LESS | IS_EQUAL },
	{ ">=", IS_GREATER | IS_EQUAL },
	{ "==", IS_EQUAL },
	{ "=", IS_EQUAL },
	{ "<", IS_LESS },
	{ ">", IS_GREATER },
};

/* People copy a field from view, which puts spaces around the sign and a text in quotes. */
static char *copy_trimmed(const char *start, const char *end)
{
	while (start < end && *start == ' ')
		start++;
	while (start < end && end[-1] == ' ')
		end--;
	if (end - start > 1 && *start == '"' && end[-1] == '"')
		start++, end--;
	return xstrndup(start, end - start);
}

static bool parse_integer(struct field_test *test)
{
	const char *digits = test->text + (*test->text == '-' || *test->text == '+');
	int64_t duration;
	char *end;

	errno = 0;
	test->integer = strtoull(test->text, &end, strncasecmp(digits, "0x", 2) ? 10 : 16);
	test->is_negative = *test->text == '-' && test->integer;
	if (end != test->text && !*end)
		return !errno && (!test->is_negative || (int64_t) test->integer < 0);
	if (!digits[strspn(digits, "0123456789.")])
		return false;
	if (size_parse(test->text, &test->integer))
		return true;
	if (!duration_parse(test->text, 0, &duration))
		return false;
	test->integer = duration;
	return true;
}

static void parse_number(struct field_test *test)
{
	char *end;

	test->is_integer = parse_integer(test);
	test->real = strtod(test->text, &end);
	test->is_number = test->is_integer || (end != test->text && !*end && isfinite(test->real));
	if (test->is_integer && *end)
		test->real = (double) test->integer;
}

static bool orders(const struct field_test *test)
{
	return !(test->passing_orders & IS_LESS) != !(test->passing_orders & IS_GREATER);
}

const char *field_test_parse(const char *typed, struct field_test *ret)
{
	const char *sign = typed + strcspn(typed, "!=<>");

	*ret = (struct field_test){ .typed = typed, .name = copy_trimmed(typed, sign) };
	for (size_t i = 0; i < ARRAY_SIZE(comparisons) && !ret->text; i++) {
		if (!string_starts_with(sign, comparisons[i].sign))
			continue;
		ret->passing_orders = comparisons[i].passing_orders;
		ret->text = copy_trimmed(sign + strlen(comparisons[i].sign), strchr(sign, '\0'));
	}
	if (!ret->text || !*ret->name)
		return "Write NAME=VALUE, or use !=, < or >. Put it in quotes, since a shell takes < and > for itself";
	parse_number(ret);
	return orders(ret) && !ret->is_number
		       ? "Only a number can follow < or >, such as 4096, 0x1000, 1.5, 64K or 20ms"
		       : NULL;
}

void field_test_deinit(struct field_test *test)
{
	free(test->name);
	free(test->text);
}

bool field_test_applies(const struct field_test *test, const struct field_value *value)
{
	return value->type != FIELD_IS_TEXT || !orders(test);
}

#define ORDER_OF(a, b) ((a) < (b) ? IS_LESS : (a) > (b) ? IS_GREATER : IS_EQUAL)

/* A value that is no number is both less and greater: it passes only !=. */
static unsigned order_of_number(const struct field_test *test, const struct field_value *value)
{
	bool is_negative = value->is_signed && (int64_t) value->integer < 0;
	double real = value->type == FIELD_IS_REAL ? value->real
		      : is_negative		   ? (double) (int64_t) value->integer
						   : (double) value->integer;

	if (!test->is_number || value->type == FIELD_IS_TEXT || isnan(real))
		return IS_LESS | IS_GREATER;
	/* view shows a float with the fewest digits that give it back. */
	if (value->type == FIELD_IS_REAL && isfinite(real) && real == (float) test->real)
		return IS_EQUAL;
	if (value->type == FIELD_IS_REAL || !test->is_integer)
		return ORDER_OF(real, test->real);
	return is_negative != test->is_negative ? ORDER_OF(test->is_negative, is_negative)
						: ORDER_OF(value->integer, test->integer);
}

bool field_test_passes(const struct field_test *test, const struct field_value *value,
		       const char *label)
{
	unsigned order = order_of_number(test, value);

	if (!orders(test) &&
	    ((value->type >= FIELD_IS_TEXT && pattern_matches(test->text, value->text.items)) ||
	     (label && pattern_matches(test->text, label))))
		order = IS_EQUAL;
	return (test->passing_orders & order) == order;
}
