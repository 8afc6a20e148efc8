/* SPDX-License-Identifier: MIT */
/*
 * A cache of stacks' texts, for the outputs that repeat a stack at each event. Spelling a stack
 * costs ten times as much as the rest of an event, and most events have a stack that was seen
 * shortly before.
 */
#ifndef TOOL_SHOW_FORMATS_STACK_TEXTS_H
#define TOOL_SHOW_FORMATS_STACK_TEXTS_H

#include <stdint.h>
#include <stdio.h>

typedef void stack_writer(FILE *out, uint32_t stack, const void *data);

/* All zeroes is an empty cache. */
struct stack_texts {
	struct cached_stack_text *entries;
};

void stack_texts_deinit(struct stack_texts *texts);

/*
 * Returns what the writer writes for the stack. The text lasts until the next call. One cache must
 * always be given the same writer and data.
 */
const char *stack_texts_get(struct stack_texts *texts, uint32_t stack, stack_writer *write,
			    const void *data);

#endif
