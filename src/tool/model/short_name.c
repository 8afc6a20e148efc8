/* SPDX-License-Identifier: MIT */
#include "tool/model/short_name.h"

#include <stdbool.h>
#include <string.h>

#include "tool/base/util/vector.h"

/* The length of "operator<<" and its kin at the start of text, whose brackets do not nest. */
static size_t operator_length(const char *text)
{
	size_t length = strlen("operator");

	return strncmp(text, "operator", length) != 0 ? 0 : length + strspn(text + length, "<>=-");
}

char *name_without_templates(const char *name, const char *replacement)
{
	VECTOR(char) result = { 0 };
	unsigned depth = 0;

	for (const char *at = name; *at;) {
		size_t length = operator_length(at) ?: at[0] == '-' && at[1] == '>' ? 2 : 1;
		/* Rust writes <Type as Trait>::method, where the brackets hold the name itself. */
		bool opens = *at == '<' && at > name;
		bool closes = *at == '>' && depth;
		const char *kept = opens ? replacement : at;
		size_t kept_length = depth ? 0 : opens ? strlen(replacement) : length;

		for (size_t i = 0; i < kept_length; i++)
			vector_push(&result, kept[i]);
		depth += opens - closes;
		at += length;
	}
	vector_push(&result, '\0');
	if (!depth)
		return result.items;
	vector_deinit(&result);
	return xstrdup(name);
}

char *name_without_abi_tags(const char *name)
{
	char *result = xstrdup(name), *out = result;

	for (const char *at = name; *at; at++) {
		const char *end =
			strncmp(at, "[abi:", strlen("[abi:")) != 0 ? NULL : strchr(at, ']');

		if (end)
			at = end;
		else
			*out++ = *at;
	}
	*out = '\0';
	return result;
}
