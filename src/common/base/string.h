/* SPDX-License-Identifier: MIT */
/*
 * String functions for code that runs in tracing callbacks. That code avoids libc's versions, which
 * a sanitizer or another tracer may have wrapped.
 */
#ifndef COMMON_BASE_STRING_H
#define COMMON_BASE_STRING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns the part of text after the prefix, or NULL if text does not begin with the prefix. */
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

static inline char *string_append_decimal(char *out, unsigned number)
{
	unsigned scale = 1;

	while (number / scale >= 10)
		scale *= 10;
	for (; scale; scale /= 10)
		*out++ = (char) ('0' + number / scale % 10);
	return out;
}

/*
 * Parses the decimal number at *text, and advances *text past it. Returns 0 if there are no digits,
 * and UINT64_MAX if the number is too large.
 */
static inline uint64_t string_take_decimal(const char **text)
{
	uint64_t number = 0;

	for (; **text >= '0' && **text <= '9'; ++*text)
		number = number < UINT64_MAX / 10 ? number * 10 + (**text - '0') : UINT64_MAX;
	return number;
}

/* The decimal number at the start of the text, or 0. */
static inline uint64_t leading_number(const char *text)
{
	return string_take_decimal(&text);
}

#endif
