/* SPDX-License-Identifier: MIT */
/* Reads a trace as the model's events, each with its thread and its stack. */
#ifndef TOOL_READ_TRACE_READER_H
#define TOOL_READ_TRACE_READER_H

#include "tool/model/call_queue.h"
#include "tool/model/trace_info.h"

/* For a listener that can take plain calls in batches, which come in order with its events. */
struct call_listener {
	/* This is asked after each event. Once it says no, all further calls come as events. */
	bool (*is_willing)(void *data);
	/* The calls of a stack that this refuses come as events. */
	bool (*takes_stack)(void *data, uint32_t stack);
	/* This may run on another thread, at the same time as takes_stack and the reading. */
	call_consumer *consume;
};

struct event_listener {
	bool (*event)(void *data, const struct event *event); /* returns whether to go on */
	void (*progress)(double fraction);		      /* or NULL */
	void *data;
	const struct call_listener *calls; /* or NULL */
};

/*
 * The recording needs its path and its stack table, and zeroes otherwise. Returns NULL, or if
 * nothing can be read a message for the caller to free.
 */
char *trace_read(struct trace_info *trace, const struct event_listener *listener);

#endif
