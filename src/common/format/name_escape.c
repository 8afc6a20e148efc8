/* SPDX-License-Identifier: MIT */
#include "common/format/name_escape.h"

#include <stdbool.h>

#include "common/format/stack_text.h"

static bool needs_escape(const char *name, size_t length, size_t index, enum name_kind kind)
{
	unsigned char byte = name[index];

	if (byte <= ' ' || byte >= 0x7f || byte == '%' || byte == '"' || byte == '\\')
		return true;
	if (index == 0 && (byte == STACK_SIGIL_ID || byte == STACK_SIGIL_BORROW || byte == '<'))
		return true;
	if (kind == NAME_OF_MODULE)
		return false;
	/* A function's name must not look like an offset, an address, "?", "..." or "error:". */
	if (byte == '+' || (byte == ':' && index == length - 1))
		return true;
	return index == 0 && (byte == '0' || byte == '?' || (byte == '.' && length == 3));
}

size_t name_escape(char *out, size_t capacity, const char *name, size_t length, enum name_kind kind)
{
	static const char digits[] = "0123456789abcdef";
	size_t used = 0;

	for (size_t i = 0; i < length; i++) {
		unsigned char byte = name[i];

		if (!needs_escape(name, length, i, kind)) {
			if (used < capacity)
				out[used] = name[i];
			used++;
			continue;
		}
		if (used + ESCAPE_MAX_GROWTH <= capacity) {
			out[used] = '%';
			out[used + 1] = digits[byte >> 4];
			out[used + 2] = digits[byte & 15];
		}
		used += ESCAPE_MAX_GROWTH;
	}
	return used;
}

size_t name_unescape(char *out, const char *text, size_t length)
{
	size_t used = 0;

	for (size_t i = 0; i < length; i++) {
		int high = text[i] == '%' && i + 2 < length ? hex_digit_value(text[i + 1]) : -1;
		int low = high >= 0 ? hex_digit_value(text[i + 2]) : -1;

		if (low < 0) {
			out[used++] = text[i];
			continue;
		}
		out[used++] = (char) (high * 16 + low);
		i += 2;
	}
	return used;
}
