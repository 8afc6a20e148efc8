/* SPDX-License-Identifier: MIT */
/* The texts of the page. Each is stored once, and is referred to by its number. */
#include <string.h>

#include "tool/show/formats/escape.h"
#include "tool/show/page/page_data.h"

enum {
	LONGEST_ESCAPE = 6 /* \u003c */
};

uint32_t page_text(struct page_data *page, const char *text, size_t longest)
{
	char *plain = plain_text(page->text_bytes < MOST_TEXT_BYTES ? text : "[left out]");
	size_t count = page->texts.strings.count;
	uint32_t number;

	if (strlen(plain) > longest) {
		for (longest -= strlen("..."); (plain[longest] & 0xc0) == 0x80;)
			longest--;
		memcpy(plain + longest, "...", sizeof("..."));
	}
	number = string_pool_add(&page->texts, plain);
	if (page->texts.strings.count > count) {
		page->text_bytes += strlen("\"\",");
		for (const char *at = plain; *at; at++)
			page->text_bytes += strchr("<\"\\", *at) ? LONGEST_ESCAPE : 1;
	}
	free(plain);
	return number;
}

uint32_t page_take_label(struct page_data *page, char *label)
{
	uint32_t number = page_text(page, label, LONGEST_LABEL);

	free(label);
	return number;
}

uint32_t page_short_name(struct page_data *page, const struct function *function, size_t longest)
{
	const char *whole = report_function_name(page->report, function);
	size_t length;
	uint32_t number;
	char *name;
	FILE *out;

	if (!strchr(whole, '<'))
		return page_text(page, whole, longest);
	out = memory_stream(&name, &length);
	text_write_function(out, &page->report->style, function);
	fclose(out);
	number = page_text(page, length < strlen(whole) ? name : whole, longest);
	free(name);
	return number;
}

char *text_of_fields(const struct event *event)
{
	size_t length;
	char *text;
	FILE *out = memory_stream(&text, &length);

	text_write_fields(out, event, FIELDS_OF_PAYLOAD);
	fclose(out);
	return text;
}
