/* SPDX-License-Identifier: MIT */
#include "tool/base/util/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/ucnv.h>

#include "tool/base/util/memory.h"

enum {
	MAX_BYTES = 64 << 20,
	MAX_GROWTH = 3, /* a byte that is not UTF-8 becomes U+FFFD */
};

static char *decode(const char *bytes, int32_t size)
{
	UErrorCode status = U_ZERO_ERROR;
	const char *marked = ucnv_detectUnicodeSignature(bytes, size, NULL, &status);
	char *text = xcalloc(size + 1, MAX_GROWTH);
	size_t length = ucnv_convert("UTF-8", marked ?: "UTF-8", text, size * MAX_GROWTH + 1, bytes,
				     size, &status);

	if (U_SUCCESS(status) && strlen(text) == length)
		return text;
	free(text);
	return NULL;
}

char *text_file_read(const char *path, const char **cause)
{
	FILE *file = fopen(path, "re");
	char *bytes = xcalloc(MAX_BYTES, 1), *text = NULL;
	size_t size = file ? fread(bytes, 1, MAX_BYTES, file) : 0;

	if (!file || ferror(file))
		*cause = strerror(errno);
	else if (size == MAX_BYTES)
		*cause = "it is 64 MiB or larger.";
	else if (!(text = decode(bytes, (int32_t) size)))
		*cause =
			"it holds zero bytes, as UTF-16 with no byte-order mark does. Save it as UTF-8.";
	if (file)
		fclose(file);
	free(bytes);
	return text;
}

char *text_next_line(char **rest)
{
	char *line = *rest, *end = line + strcspn(line, "\r\n");

	*rest = *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL;
	*end = '\0';
	return line;
}

/* Ctrl-Z ends a file from DOS. */
static const char *const blanks[] = { " ",	  "\t",		  "\f",		 "\x1a",
				      "\xc2\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf" };

char *text_trim(char *text)
{
	size_t length = strlen(text);

	for (size_t i = 0; i < ARRAY_SIZE(blanks);) {
		size_t size = strlen(blanks[i]);

		if (!strncmp(text, blanks[i], size)) {
			text += size;
		} else if (length >= size && !strcmp(text + length - size, blanks[i])) {
			text[length - size] = '\0';
		} else {
			i++;
			continue;
		}
		length -= size;
		i = 0;
	}
	return text;
}
