/* SPDX-License-Identifier: MIT */
/* Which events a request wants, which channel each goes to, and which library emits it. */
#ifndef TOOL_RECORD_PLAN_EVENT_RULES_H
#define TOOL_RECORD_PLAN_EVENT_RULES_H

#include "common/format/tracer_library.h"
#include "tool/record/plan/plan.h"

/* No event goes to both channels. */
void select_events(const struct request *request, struct channel *stacks, struct channel *frees,
		   string_list *preloads);

/* The events that let a reader name the frames. */
void select_module_events(const struct request *request, struct channel *channel, bool has_packer);

/* The sources of those of our hooks' events that a pattern of -e asks for by name. */
unsigned sources_named_by_patterns(const struct request *request);

#endif
