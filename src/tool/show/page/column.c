/* SPDX-License-Identifier: MIT */
#include "tool/show/page/column.h"

#include <zlib.h>

#include "tool/base/util/memory.h"
#include "tool/show/formats/escape.h"

/* Higher levels take several times as long on these numbers, and save little. */
enum {
	COMPRESSION_LEVEL = 1
};

/* Returns a JSON string with its quotes. This reads past the bytes, so two zeroes must follow. */
static char *to_base64(const uint8_t *bytes, size_t count)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	size_t length = (count * 8 + 5) / 6;
	char *text = xcalloc(length + sizeof("\"\""), 1);

	text[0] = text[length + 1] = '"';
	for (size_t i = 0, bit = 0; i < length; i++, bit += 6)
		text[i + 1] =
			digits[(bytes[bit / 8] << 8 | bytes[bit / 8 + 1]) >> (10 - bit % 8) & 63];
	return text;
}

void column_write(struct json *json, const char *key, struct column *column)
{
	uLongf size = compressBound(column->bytes.count);
	uint8_t *packed = xcalloc(size + 2, 1);
	char *text;

	if (compress2(packed, &size, column->bytes.items, column->bytes.count, COMPRESSION_LEVEL))
		out_of_memory();
	text = to_base64(packed, size);
	json_open(json, key, '{');
	json_number(json, "zeroes", (int64_t) column->leading_zeroes);
	json_literal(json, "packed", text);
	json_close(json, '}');
	free(text);
	free(packed);
	vector_deinit(&column->bytes);
}

struct json *draft_begin(struct json_draft *draft)
{
	draft->json =
		(struct json){ memory_stream(&draft->text, &draft->size), .is_in_html = true };
	return &draft->json;
}

bool draft_commit(struct json_draft *draft, struct json *json, const char *key, size_t *room)
{
	bool fits;

	fclose(draft->json.out);
	fits = draft->size <= *room;
	if (fits) {
		json_literal(json, key, draft->text);
		*room -= draft->size;
	}
	free(draft->text);
	return fits;
}
