/* SPDX-License-Identifier: MIT */
/* Turns the context "$app.callstack:counters" into the events that record --faults gives. */
#ifndef TOOL_READ_TRACE_CONTEXT_COUNTERS_H
#define TOOL_READ_TRACE_CONTEXT_COUNTERS_H

#include "common/format/counters_text.h"
#include "tool/model/field.h"

struct counter_values {
	bool are_known;
	uint64_t of[COUNTER_COUNT];
};

/* A zeroed struct is ready for use. */
struct context_counters {
	VECTOR(struct counter_values) latest; /* by thread number */
	struct field_value text;
};

void context_counters_deinit(struct context_counters *counters);

/*
 * Makes an EVENT_COUNTERS for the time since the thread's last tracepoint. Returns false if this
 * tracepoint has no valid value in the context of that name.
 */
bool context_counters_read(struct context_counters *counters, const struct event *tracepoint,
			   const char *context, struct event *ret);

#endif
