/* SPDX-License-Identifier: MIT */
/* Spells a stack in the form that a context asks for. */
#ifndef PROVIDER_VALUES_H
#define PROVIDER_VALUES_H

#include "provider/thread_state.h"

/* The longest names or modules string. The first fits in a trigger's capture. */
enum {
	LONGEST_LABELS = 4000,
	LONGEST_DEEP_LABELS = 32000
};

/* Spells the workspace's last lookup. For the id form this is the definition. Returns NULL if there
 * is no memory. */
struct text *value_spell(struct workspace *workspace, const struct claim *claim,
			 const struct context_options *options, uint32_t second);

#endif
