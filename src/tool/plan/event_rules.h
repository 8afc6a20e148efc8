/* Which events a request wants, which channel each goes to, and which library emits it. */
#ifndef TOOL_PLAN_EVENT_RULES_H
#define TOOL_PLAN_EVENT_RULES_H

#include "tool/plan/plan.h"

#define PROVIDER_LIBRARY "liblttng-ust-callstack.so"
#define ALLOC_LIBRARY "liblttng-ust-callstack-alloc.so"
#define LIBC_WRAPPER "liblttng-ust-libc-wrapper.so.1"
#define FORK_WRAPPER "liblttng-ust-fork.so.1"
#define FD_WRAPPER "liblttng-ust-fd.so.1"

/* No event goes to both channels. */
void select_events(const struct request *request, struct channel *stacks, struct channel *frees,
		   string_list *preloads);

/* The events that let a reader name the frames. */
void select_module_events(struct channel *channel);

#endif
