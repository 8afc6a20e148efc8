/* SPDX-License-Identifier: MIT */
/* Picks the known word that a mistyped one is nearest to. */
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
