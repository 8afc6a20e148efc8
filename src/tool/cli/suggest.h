/* SPDX-License-Identifier: MIT */
/*
 * Finds the closest known name to a mistyped one, for "Did you mean". Set typed, and zero the rest.
 */
#ifndef TOOL_CLI_SUGGEST_H
#define TOOL_CLI_SUGGEST_H

#include <stddef.h>

struct suggestion {
	const char *typed;
	const char *best; /* NULL until a candidate is near enough */
	size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *candidate);

#endif
