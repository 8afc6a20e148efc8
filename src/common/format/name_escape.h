/* SPDX-License-Identifier: MIT */
/*
 * Percent-escapes the names of functions and modules in a recorded stack, so that a reader cannot
 * mistake a name for several frames or for another kind of word. For example, "my lib.so" becomes
 * "my%20lib.so".
 */
#ifndef COMMON_FORMAT_NAME_ESCAPE_H
#define COMMON_FORMAT_NAME_ESCAPE_H

#include <stddef.h>

enum name_kind {
	NAME_OF_FUNCTION,
	NAME_OF_MODULE,
};

enum {
	ESCAPE_MAX_GROWTH = 3
};

/*
 * Writes at most capacity bytes, with no terminator. Returns the length of the whole escaped name,
 * even if it did not fit.
 */
size_t name_escape(char *out, size_t capacity, const char *name, size_t length,
		   enum name_kind kind);

/* Writes at most length bytes, with no terminator, and returns how many. */
size_t name_unescape(char *out, const char *text, size_t length);

/* The value of a lower-case hexadecimal digit, or -1. */
static inline int hex_digit_value(char digit)
{
	if (digit >= '0' && digit <= '9')
		return digit - '0';
	return digit >= 'a' && digit <= 'f' ? digit - 'a' + 10 : -1;
}

#endif
