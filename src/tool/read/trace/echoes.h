/* SPDX-License-Identifier: MIT */
/*
 * A tracepoint that two sessions have enabled is in both traces. It writes to one straight after
 * the other, so its echo is its thread's next tracepoint: of the same name, and from another trace.
 */
#ifndef TOOL_READ_TRACE_ECHOES_H
#define TOOL_READ_TRACE_ECHOES_H

#include "tool/base/util/vector.h"
#include "tool/model/event.h"

struct declared_tracepoint {
	const void *trace; /* the first that declares it */
	bool is_in_several;
};

struct latest_tracepoint {
	uint32_t name;
	int64_t time;
	const void *trace, *echoing_trace;
};

/* All zeroes is an empty one. */
struct echo_filter {
	VECTOR(struct declared_tracepoint) by_name;
	VECTOR(struct latest_tracepoint) by_thread;
};

void echo_filter_deinit(struct echo_filter *filter);

/* Call it for each trace's tracepoints, before any event. */
void echo_filter_declare(struct echo_filter *filter, uint32_t name, const void *trace);

bool is_echo(struct echo_filter *filter, const struct event *event, const void *trace);

#endif
