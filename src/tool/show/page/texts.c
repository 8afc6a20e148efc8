/* SPDX-License-Identifier: MIT */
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
