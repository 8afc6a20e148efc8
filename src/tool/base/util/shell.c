/* SPDX-License-Identifier: MIT */
#include "tool/base/util/shell.h"

#include <string.h>

#include "tool/base/util/memory.h"

char *shell_quote(const char *text)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				    "0123456789_-+=.,:/@%";
	static const char quote_inside_quotes[] = "'\\''";
	char *quoted, *end;

	if (*text && !text[strspn(text, plain)])
		return xstrdup(text);
	quoted = end = xcalloc(strlen(text) + 1, sizeof(quote_inside_quotes));
	*end++ = '\'';
	for (; *text; text++) {
		if (*text == '\'')
			end = stpcpy(end, quote_inside_quotes);
		else
			*end++ = *text;
	}
	*end = '\'';
	return quoted;
}
