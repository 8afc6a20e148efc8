/* SPDX-License-Identifier: MIT */
/* Formats a captured stack as the string that the context's form requires. */
#ifndef PROVIDER_VALUES_H
#define PROVIDER_VALUES_H

#include "provider/thread_state.h"

/*
 * The longest string of the names and modules forms. LONGEST_LABELS applies up to the default
 * depth, and fits in a trigger's capture. LONGEST_DEEP_LABELS applies to greater depths.
 */
enum {
	LONGEST_LABELS = 4000,
	LONGEST_DEEP_LABELS = 32000
};

/*
 * Formats the stack in workspace->lookup, into a text that it claims. For the id form, the text is
 * the id's definition. Returns NULL if there is no memory.
 */
struct text *value_spell(struct workspace *workspace, const struct claim *claim,
			 const struct context_options *options, uint32_t second);

#endif
