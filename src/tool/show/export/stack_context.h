/* SPDX-License-Identifier: MIT */
/*
 * An exported event has its stack twice. One context is text for people, with functions and lines.
 * The other is the context $app.callstack:id as the provider writes it, which report reads back.
 */
#ifndef TOOL_SHOW_EXPORT_STACK_CONTEXT_H
#define TOOL_SHOW_EXPORT_STACK_CONTEXT_H

#include <babeltrace2/babeltrace.h>

#include "tool/show/formats/report.h"
#include "tool/show/formats/stack_texts.h"

/* Set the report, and zero the rest. */
struct stack_contexts {
	const struct report *report;
	struct hash_map ids; /* by the stack and the process's modules */
	struct stack_texts texts;
};

void stack_contexts_deinit(struct stack_contexts *contexts);

/* Appends the members for a stack to the class of a common context. */
void stack_contexts_declare(bt_field_class *context, bt_trace_class *trace_class);

/* Fills in those members, of which the first has the given index. */
void stack_contexts_fill(struct stack_contexts *contexts, bt_field *context, uint64_t first,
			 const struct event *event);

#endif
