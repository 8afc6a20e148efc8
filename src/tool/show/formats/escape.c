/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/escape.h"

#include <stdint.h>
#include <string.h>

#include "tool/base/util/memory.h"

/* Returns the length of the character that begins the text, or 0 if that is not valid UTF-8. */
static size_t decode(const char *text, uint32_t *ret)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *) text;
	size_t length = bytes[0] < 0x80	  ? 1
			: bytes[0] < 0xc0 ? 0
			: bytes[0] < 0xe0 ? 2
			: bytes[0] < 0xf0 ? 3
			: bytes[0] < 0xf8 ? 4
					  : 0;

	*ret = length > 1 ? bytes[0] & 0x7f >> length : bytes[0];
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*ret = *ret << 6 | (bytes[i] & 0x3f);
	}
	return *ret < smallest[length] || *ret > 0x10ffff || (*ret >= 0xd800 && *ret < 0xe000)
		       ? 0
		       : length;
}

/* Besides C0 and C1: line separators, and the marks that reorder a line. */
static bool is_control(uint32_t character)
{
	return character < ' ' || (character >= 0x7f && character < 0xa0) ||
	       (character >= 0x2028 && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069);
}

static bool is_printable_ascii(char byte)
{
	return (unsigned char) byte >= ' ' && (unsigned char) byte < 0x7f;
}

void write_plain(FILE *out, const char *text, const char *also)
{
	const char *run = text;

	while (*text) {
		uint32_t character = (unsigned char) *text;
		size_t length = is_printable_ascii(*text) ? 1 : decode(text, &character);

		if (length && !is_control(character) && !(*also && strchr(also, *text))) {
			text += length;
			continue;
		}
		fwrite(run, 1, text - run, out);
		fprintf(out, "\\x%02x", (unsigned char) *text);
		run = ++text;
	}
	fwrite(run, 1, text - run, out);
}

char *plain_text(const char *text)
{
	char *plain = NULL;
	size_t length;
	FILE *out = memory_stream(&plain, &length);

	write_plain(out, text, "");
	fclose(out);
	return plain;
}

void write_json_string(FILE *out, const char *text, bool is_in_html)
{
	const char *run = text;

	putc('"', out);
	while (*text) {
		uint32_t character = (unsigned char) *text;
		size_t length = is_printable_ascii(*text) ? 1 : decode(text, &character);
		bool needs_number = is_control(character) || (is_in_html && character == '<');

		if (length && !needs_number && character != '"' && character != '\\') {
			text += length;
			continue;
		}
		fwrite(run, 1, text - run, out);
		if (!length)
			fprintf(out, "\\\\x%02x", (unsigned char) *text);
		else if (needs_number)
			fprintf(out, "\\u%04x", character);
		else
			fprintf(out, "\\%c", *text);
		run = text += length ?: 1;
	}
	fwrite(run, 1, text - run, out);
	putc('"', out);
}
