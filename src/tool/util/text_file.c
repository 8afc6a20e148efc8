#include "tool/util/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "tool/util/vector.h"

enum {
	MAX_BYTES = 64 << 20,
	DOS_END_OF_FILE = 0x1a,
};

/* Takes the bytes over. Returns NULL if they are not in that encoding. */
static char *convert(const char *encoding, char *bytes, size_t *length)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	size_t room = *length * 2;
	char *text = xcalloc(room + 1, 1), *in = bytes, *out = text;
	bool is_open = converter != (iconv_t) -1; /* NOLINT(performance-no-int-to-ptr) */
	bool is_converted = is_open && iconv(converter, &in, length, &out, &room) != (size_t) -1;

	if (is_open)
		iconv_close(converter);
	free(bytes);
	*length = out - text;
	if (is_converted)
		return text;
	free(text);
	return NULL;
}

/* By the byte-order mark, or by where the zero byte of a first ASCII letter is. */
static const char *wide_encoding(const char *bytes, size_t length)
{
	if (length >= 4 && (!memcmp(bytes, "\xff\xfe\0\0", 4) || !memcmp(bytes, "\0\0\xfe\xff", 4)))
		return "UTF-32";
	if (length < 2)
		return NULL;
	if (!memcmp(bytes, "\xff\xfe", 2) || (bytes[0] && !bytes[1]))
		return "UTF-16LE";
	return !memcmp(bytes, "\xfe\xff", 2) || (!bytes[0] && bytes[1]) ? "UTF-16BE" : NULL;
}

static void unify_line_ends(char *text)
{
	char *out = text;

	for (const char *in = text; *in && *in != DOS_END_OF_FILE; in++) {
		if (*in != '\r')
			*out++ = *in;
		else if (in[1] != '\n')
			*out++ = '\n';
	}
	*out = '\0';
}

char *text_file_read(const char *path)
{
	FILE *file = fopen(path, "re");
	VECTOR(char) bytes = { 0 };
	const char *encoding;
	size_t length;
	int error;
	char *text;

	if (!file)
		return NULL;
	for (int byte; bytes.count < MAX_BYTES && (byte = getc(file)) != EOF;)
		vector_push(&bytes, byte);
	error = ferror(file) ? errno : bytes.count == MAX_BYTES ? EFBIG : 0;
	fclose(file);
	length = bytes.count;
	vector_push(&bytes, '\0');
	encoding = wide_encoding(bytes.items, length);
	text = encoding ? convert(encoding, bytes.items, &length) : bytes.items;
	if (error || !text || strlen(text) != length) {
		free(text);
		errno = error ?: EILSEQ;
		return NULL;
	}
	if (!strncmp(text, "\xef\xbb\xbf", 3))
		memmove(text, text + 3, length - 2);
	unify_line_ends(text);
	return text;
}

static const char *const blanks[] = { " ", "\t", "\f", "\xc2\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf" };

char *text_trim(char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(blanks);) {
		size_t size = strlen(blanks[i]), length = strlen(text);

		if (!strncmp(text, blanks[i], size)) {
			text += size;
			i = 0;
		} else if (length >= size && !strcmp(text + length - size, blanks[i])) {
			text[length - size] = '\0';
			i = 0;
		} else {
			i++;
		}
	}
	return text;
}
