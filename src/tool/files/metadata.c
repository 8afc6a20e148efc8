#include "tool/files/metadata.h"

#include <byteswap.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "tool/files/trace_files.h"
#include "tool/util/strings.h"

#define SIGNATURE "/* CTF 1.8 */\n"
#define START_OF_STREAM "\nstream {\n\tid = "
#define END_OF_DECLARATION "\n};"

struct __attribute__((packed)) metadata_header {
	uint32_t magic;
	uint8_t uuid[16];
	uint32_t checksum;
	uint32_t content_bits;
	uint32_t packet_bits;
	uint8_t schemes_and_version[5];
};

typedef VECTOR(char) characters;

/* Returns whether there were that many bytes. Text may be NULL. */
static bool take_bytes(FILE *file, size_t count, characters *text)
{
	for (int byte; count && (byte = getc(file)) != EOF; count--) {
		if (text)
			vector_push(text, byte);
	}
	return !count;
}

static bool is_header(const struct metadata_header *header)
{
	return header->magic == METADATA_MAGIC || header->magic == bswap_32(METADATA_MAGIC);
}

static bool take_packet(FILE *file, characters *text)
{
	struct metadata_header header;
	size_t content, size;

	if (fread(&header, sizeof(header), 1, file) != 1 || !is_header(&header))
		return false;
	content = (header.magic == METADATA_MAGIC ? header.content_bits
						  : bswap_32(header.content_bits)) /
		  8;
	size = (header.magic == METADATA_MAGIC ? header.packet_bits
					       : bswap_32(header.packet_bits)) /
	       8;
	return content >= sizeof(header) && size >= content &&
	       take_bytes(file, content - sizeof(header), text) &&
	       take_bytes(file, size - content, NULL);
}

/* Returns false if a packet is not whole. */
static bool read_text(const char *path, characters *text)
{
	FILE *file = fopen(path, "re");
	struct metadata_header header = { 0 };
	bool has_packets, is_whole = true;

	if (!file)
		return true;
	has_packets = fread(&header, sizeof(header.magic), 1, file) && is_header(&header);
	rewind(file);
	if (!has_packets)
		take_bytes(file, SIZE_MAX, text);
	while (has_packets && is_whole && ungetc(getc(file), file) != EOF)
		is_whole = take_packet(file, text);
	fclose(file);
	return is_whole;
}

/* Writes an event class for each stream class that has a variant and none. Returns how many. */
static unsigned add_missing_events(const char *text, FILE *out)
{
	unsigned count = 0;

	for (const char *stream = text; (stream = strstr(stream + 1, START_OF_STREAM));) {
		const char *end = strstr(stream, END_OF_DECLARATION),
			   *variant = strstr(stream, "variant <");
		unsigned long id = strtoul(stream + strlen(START_OF_STREAM), NULL, 10);
		char *reference = xformat("stream_id = %lu;", id);

		if (end && variant && variant < end && !strstr(text, reference)) {
			count++;
			if (out)
				fprintf(out,
					"event { name = \"lttng_ust_callstack:none\"; id = %d; %s };\n",
					INT32_MAX, reference);
		}
		free(reference);
	}
	return count;
}

/* LTTng 2.15 writes plain text, which has no packets to show that it is whole. */
static bool ends_in_mid_declaration(const char *text)
{
	const char *end = strrchr(text, '}');
	long depth = 0;

	for (const char *at = text; *at; at++)
		depth += (*at == '{') - (*at == '}');
	return string_starts_with(text, SIGNATURE) &&
	       (depth > 0 || !end || end[1] != ';' || end[2 + strspn(end + 2, " \t\n")]);
}

bool metadata_needs_repair(const char *path)
{
	characters text = { 0 };
	bool is_whole = read_text(path, &text), needs_repair;

	vector_push(&text, '\0');
	needs_repair = !is_whole || ends_in_mid_declaration(text.items) ||
		       (*text.items && add_missing_events(text.items, NULL));
	vector_deinit(&text);
	return needs_repair;
}

bool metadata_lacks_stream_class(const char *text, uint32_t id)
{
	char *declaration = xformat(START_OF_STREAM "%u;", (unsigned) id);
	/* Metadata that LTTng did not lay out is left to libbabeltrace2. */
	bool lacks = strstr(text, START_OF_STREAM) && !strstr(text, declaration);

	free(declaration);
	return lacks;
}

bool metadata_copy_readable(const char *from, const char *to, char **ret_text)
{
	characters text = { 0 };
	bool is_whole = read_text(from, &text);
	FILE *out = fopen(to, "wxe");
	char *end;

	vector_push(&text, '\0');
	end = text.items;
	for (char *next; (next = strstr(end, END_OF_DECLARATION));)
		end = next + strlen(END_OF_DECLARATION);
	is_whole &= !end[strspn(end, " \t\n")];
	*end = '\0';
	if (out) {
		fprintf(out, SIGNATURE "%s\n", text.items);
		if (*text.items)
			add_missing_events(text.items, out);
		fclose(out);
	}
	*ret_text = text.items;
	return !is_whole;
}
