/* Which events a request wants, which channel each goes to, and which library emits it. */
#ifndef TOOL_PLAN_EVENT_RULES_H
#define TOOL_PLAN_EVENT_RULES_H

#include "common/format/tracer_library.h"
#include "tool/plan/plan.h"

#define LIBC_WRAPPER "liblttng-ust-libc-wrapper.so.1"

/* No event goes to both channels. */
void select_events(const struct request *request, struct channel *stacks, struct channel *frees,
		   string_list *preloads);

/* The events that let a reader name the frames. */
void select_module_events(struct channel *channel, bool has_packer);

bool channel_selects_heap(const struct channel *channel);

#endif
