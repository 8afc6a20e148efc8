/* SPDX-License-Identifier: MIT */
/*
 * A tracepoint that two sessions have enabled is in both traces, and must count only once. LTTng
 * writes the two copies one straight after the other. So the second copy, the "echo", is the
 * thread's next tracepoint if that has the same name and comes from another trace.
 */
#ifndef TOOL_READ_TRACE_ECHOES_H
#define TOOL_READ_TRACE_ECHOES_H

#include "tool/base/util/vector.h"
#include "tool/model/event.h"

struct declared_tracepoint {
	const void *trace; /* the first trace that declares the tracepoint */
	bool is_in_several;
};

struct latest_tracepoint {
	uint32_t name;
	int64_t time;
	const void *trace, *echoing_trace;
};

/* A zeroed filter is ready for use. */
struct echo_filter {
	VECTOR(struct declared_tracepoint) by_name;
	VECTOR(struct latest_tracepoint) by_thread;
};

void echo_filter_deinit(struct echo_filter *filter);

/* Call this for each tracepoint of each trace, before any event. */
void echo_filter_declare(struct echo_filter *filter, uint32_t name, const void *trace);

bool is_echo(struct echo_filter *filter, const struct event *event, const void *trace);

#endif
