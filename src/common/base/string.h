/* String functions for callbacks, where libc's may be wrapped by a sanitizer or a tracer. */
#ifndef COMMON_BASE_STRING_H
#define COMMON_BASE_STRING_H

#include <stdbool.h>
#include <stddef.h>

/* What follows the prefix, or NULL if text does not begin with it. */
static inline const char *string_after(const char *text, const char *prefix)
{
	for (; *prefix; prefix++, text++) {
		if (*text != *prefix)
			return NULL;
	}
	return text;
}

static inline const char *string_base_name(const char *path)
{
	const char *name = path;

	for (; *path; path++) {
		if (*path == '/')
			name = path + 1;
	}
	return name;
}

/* Copies text without its terminator, and returns where the copy ends. */
static inline char *string_append(char *out, const char *text)
{
	while (*text)
		*out++ = *text++;
	return out;
}

#endif
