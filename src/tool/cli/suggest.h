/* SPDX-License-Identifier: MIT */
/*
 * Finds the known name that is closest to a mistyped one, for "Did you mean". The caller sets
 * typed, and zeroes the other members.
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
