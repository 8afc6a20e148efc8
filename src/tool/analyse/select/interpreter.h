/* SPDX-License-Identifier: MIT */
/*
 * Applies the options that name fields, such as --field and --key. It stands between the reader and
 * its listeners, looks each field up once, and stores the results in the event.
 */
#ifndef TOOL_ANALYSE_SELECT_INTERPRETER_H
#define TOOL_ANALYSE_SELECT_INTERPRETER_H

#include "tool/analyse/select/ros2_callbacks.h"
#include "tool/analyse/select/selection.h"

struct interpreter {
	const struct selection *selection;
	struct trace_info *trace;
	struct field_value value;
	VECTOR(uint8_t) of_names;
	struct hash_map labels;		  /* by process and key: a number in the strings, + 1 */
	VECTOR(uint32_t) groups_of_names; /* by a number in the strings */
	struct hash_map open_counts;	  /* of resources, by process and key */
	struct ros2_callbacks ros2;

	/* To catch mistyped options. */
	VECTOR(bool) met_tests, met_labels;
	unsigned met;
};

void interpreter_init(struct interpreter *interpreter, const struct selection *selection,
		      struct trace_info *trace);

/* Call this with a copy of every event, in order. Returns false if the event should be dropped. */
bool interpreter_apply(struct interpreter *interpreter, struct event *event);

/* Stores the groups' names, and the options that matched nothing, in the trace_info. */
void interpreter_finish(struct interpreter *interpreter);

#endif
