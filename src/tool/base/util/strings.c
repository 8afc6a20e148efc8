/* SPDX-License-Identifier: MIT */
#include "tool/base/util/strings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void strings_add_unique(string_list *list, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = xvformat(format, arguments);
	va_end(arguments);
	if (strings_contain(list, text))
		free(text);
	else
		vector_push(list, text);
}

void strings_split_unique(string_list *list, const char *text, const char *separators)
{
	while (*(text += strspn(text, separators))) {
		int length = (int) strcspn(text, separators);

		strings_add_unique(list, "%.*s", length, text);
		text += length;
	}
}

bool strings_contain(const string_list *list, const char *text)
{
	vector_for_each(item, list) {
		if (!strcmp(*item, text))
			return true;
	}
	return false;
}

char *strings_join(const string_list *list, const char *separator)
{
	size_t size = 1;
	char *joined, *end;

	vector_for_each(item, list)
		size += strlen(*item) + strlen(separator);
	joined = end = xcalloc(size, 1);
	vector_for_each(item, list)
		end = stpcpy(item == list->items ? end : stpcpy(end, separator), *item);
	return joined;
}

void strings_deinit(string_list *list)
{
	vector_for_each(item, list)
		free(*item);
	vector_deinit(list);
	*list = (string_list){ 0 };
}
