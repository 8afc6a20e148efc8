/* SPDX-License-Identifier: MIT */
/* A list that owns its strings. A zeroed struct is an empty list. */
#ifndef TOOL_BASE_UTIL_STRINGS_H
#define TOOL_BASE_UTIL_STRINGS_H

#include <stdbool.h>
#include <string.h>

#include "tool/base/util/vector.h"

typedef VECTOR(char *) string_list;

/* Adds the formatted text, unless the list has it already. */
void strings_add_unique(string_list *list, const char *format, ...) PRINTF_LIKE(2);
/* Splits the text at any of the separators, and adds each piece that is not empty or listed. */
void strings_split_unique(string_list *list, const char *text, const char *separators);
bool strings_contain(const string_list *list, const char *text);
char *strings_join(const string_list *list, const char *separator);
void strings_deinit(string_list *list);

static inline bool string_starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

#endif
