/* SPDX-License-Identifier: MIT */
#include "tool/record/plan/filter_fields.h"

#include <ctype.h>
#include <string.h>

#include "tool/base/util/strings.h"

static const char *after_next(const char *at, const char *closing)
{
	const char *found = strstr(at, closing);

	return found ? found + strlen(closing) : strchr(at, '\0');
}

/* A word is a number, or a field or a context with its members. */
static const char *after_word(const char *at)
{
	while (isalnum((unsigned char) *at) || (*at && strchr("_$.:", *at)))
		at++;
	return at;
}

/* By the rules of filter-lexer.l in lttng-tools, where no backslash escapes a quote. */
static const char *after_token(const char *at)
{
	if (string_starts_with(at, "/*"))
		return after_next(at + 2, "*/");
	if (string_starts_with(at, "//"))
		return after_next(at, "\n");
	if (*at == '"' || *at == '\'')
		return after_next(at + 1, *at == '"' ? "\"" : "'");
	return after_word(at) > at ? after_word(at) : at + 1;
}

bool filter_reads_only(const char *filter, const char *fields)
{
	string_list allowed = { 0 };
	bool is_within = true, is_member = false;

	strings_split_unique(&allowed, fields, " ");
	for (const char *at = filter, *end; *at && is_within; at = end) {
		end = after_token(at);
		/* A word that touches a quote is the L of a wide string. */
		if ((isalpha((unsigned char) *at) || *at == '_') && !is_member && *end != '"' &&
		    *end != '\'') {
			char *name = xstrndup(at, end - at);

			is_within = strings_contain(&allowed, name);
			free(name);
		}
		if (!isspace((unsigned char) *at))
			is_member = end[-1] == '.';
	}
	strings_deinit(&allowed);
	return is_within;
}
