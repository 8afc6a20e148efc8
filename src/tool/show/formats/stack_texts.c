/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/stack_texts.h"

#include <stdlib.h>

#include "tool/base/util/memory.h"

enum {
	/* The texts of a million stacks would take gigabytes, so a new text replaces an old one. */
	CACHED_TEXTS = 1 << 15
};

struct cached_stack_text {
	uint32_t stack;
	char *text; /* NULL in an unused entry */
};

void stack_texts_deinit(struct stack_texts *texts)
{
	for (size_t i = 0; texts->entries && i < CACHED_TEXTS; i++)
		free(texts->entries[i].text);
	free(texts->entries);
}

const char *stack_texts_get(struct stack_texts *texts, uint32_t stack, stack_writer *write,
			    const void *data)
{
	struct cached_stack_text *entry;

	if (!texts->entries)
		texts->entries = xcalloc(CACHED_TEXTS, sizeof(*texts->entries));
	entry = &texts->entries[stack % CACHED_TEXTS];
	if (!entry->text || entry->stack != stack) {
		size_t length;
		FILE *out;

		free(entry->text);
		entry->stack = stack;
		out = memory_stream(&entry->text, &length);
		write(out, stack, data);
		fclose(out);
	}
	return entry->text;
}
