/* SPDX-License-Identifier: MIT */
#include "tool/read/files/metadata_text.h"

#include <byteswap.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "tool/base/util/memory.h"
#include "tool/read/files/trace_files.h"

#define SPACE " \t\r\n"

struct __attribute__((packed)) metadata_header {
	uint32_t magic;
	uint8_t uuid[16];
	uint32_t checksum;
	uint32_t content_bits;
	uint32_t packet_bits;
	uint8_t schemes[3];
	uint8_t major, minor;
};

enum {
	CTF2_HEADER_SIZE = sizeof(struct metadata_header) + 7
};

static bool read_header(const char *bytes, size_t size, struct metadata_header *ret)
{
	if (size < sizeof(*ret))
		return false;
	memcpy(ret, bytes, sizeof(*ret));
	if (ret->magic != bswap_32(METADATA_MAGIC))
		return ret->magic == METADATA_MAGIC;
	ret->content_bits = bswap_32(ret->content_bits);
	ret->packet_bits = bswap_32(ret->packet_bits);
	return true;
}

static void join_packets(struct metadata_text *metadata, size_t size)
{
	struct metadata_header header;
	size_t at = 0;

	metadata->length = 0;
	for (; at < size && read_header(metadata->text + at, size - at, &header);
	     at += header.packet_bits / 8) {
		size_t start = header.major == 2 ? CTF2_HEADER_SIZE : sizeof(header);
		size_t end =
			header.content_bits / 8 < size - at ? header.content_bits / 8 : size - at;

		if (end < start || header.packet_bits < header.content_bits)
			break;
		memmove(metadata->text + metadata->length, metadata->text + at + start,
			end - start);
		metadata->length += end - start;
	}
	metadata->is_cut = at != size;
}

/* Past a string or a comment, or else one character. NULL if the text ends inside it. */
static const char *skip(const char *at, bool *ret_is_blank)
{
	*ret_is_blank = *at == '/' || strchr(SPACE, *at);
	if (at[0] == '/' && at[1] == '/')
		return strchrnul(at, '\n');
	if (at[0] == '/' && at[1] == '*') {
		at = strstr(at + 2, "*/");
		return at ? at + 2 : NULL;
	}
	if (*at != '"')
		return at + 1;
	for (at++; *at && *at != '"'; at++)
		at += *at == '\\' && at[1];
	return *at ? at + 1 : NULL;
}

/* Plain text has no packets to show that it is whole. */
static void drop_unfinished_declaration(struct metadata_text *metadata)
{
	const char last = metadata->is_ctf2 ? '}' : ';';
	bool is_open = false, is_blank;
	size_t whole = 0;
	long depth = 0;

	for (const char *at = metadata->text, *next; at && *at; at = next) {
		next = skip(at, &is_blank);
		depth += (*at == '{') - (*at == '}');
		is_open |= !is_blank || !next;
		if (*at == last && depth <= 0) {
			whole = next - metadata->text;
			is_open = false;
		}
	}
	metadata->is_cut |= is_open || !whole || strlen(metadata->text) < metadata->length;
	metadata->length = whole;
	metadata->text[whole] = '\0';
}

struct metadata_text metadata_text_from_bytes(char *bytes, size_t size)
{
	struct metadata_text metadata = { .text = bytes, .length = size };
	struct metadata_header header;

	if (read_header(bytes, size, &header))
		join_packets(&metadata, size);
	bytes[metadata.length] = '\0';
	metadata.is_ctf2 = *bytes == RECORD_SEPARATOR;
	drop_unfinished_declaration(&metadata);
	return metadata;
}

struct metadata_text metadata_text_read(const char *path)
{
	FILE *file = fopen(path, "re");
	struct stat status = { 0 };
	bool is_too_large = file && !fstat(fileno(file), &status) &&
			    status.st_size > MAX_METADATA_MEBIBYTES << 20;
	size_t size = is_too_large ? 0 : status.st_size;
	char *bytes = xcalloc(size + 1, 1);
	struct metadata_text metadata =
		metadata_text_from_bytes(bytes, file ? fread(bytes, 1, size, file) : 0);

	if (file)
		fclose(file);
	metadata.is_too_large = is_too_large;
	return metadata;
}
