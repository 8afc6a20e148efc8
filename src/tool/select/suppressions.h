/* Leaks to overlook, written as for LeakSanitizer. */
#ifndef TOOL_SELECT_SUPPRESSIONS_H
#define TOOL_SELECT_SUPPRESSIONS_H

#include "tool/model/stack_table.h"

/* All zeroes is an empty set. */
struct suppressions {
	VECTOR(char *) globs;
};

void suppressions_deinit(struct suppressions *suppressions);

/* Adds a file's lines. Returns NULL, or a message for the caller to free. */
char *suppressions_load(struct suppressions *suppressions, const char *path);

/*
 * Whether a pattern is found in the function, source file or module of any frame, or in the name
 * of the allocator's function, which the name of the event tells.
 */
bool suppressions_cover(const struct suppressions *suppressions, struct stack_table *stacks,
			uint32_t stack, uint32_t event_name);

#endif
