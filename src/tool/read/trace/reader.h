/* SPDX-License-Identifier: MIT */
/* Reads a trace as the model's events, each with its thread and its stack. */
#ifndef TOOL_READ_TRACE_READER_H
#define TOOL_READ_TRACE_READER_H

#include "tool/model/call_queue.h"
#include "tool/model/trace_info.h"

/*
 * The callbacks of a listener that can take plain calls in batches. The batches arrive in order
 * with the listener's other events.
 */
struct call_listener {
	/*
	 * The reader calls this after each event. Once it returns false, all further calls arrive
	 * as events.
	 */
	bool (*is_willing)(void *data);
	/* If this returns false for a stack, the calls with that stack arrive as events. */
	bool (*takes_stack)(void *data, uint32_t stack);
	/* This may run on another thread, at the same time as takes_stack and the reading. */
	call_consumer *consume;
};

struct event_listener {
	bool (*event)(void *data, const struct event *event); /* returns whether to go on */
	void (*progress)(double fraction);		      /* or NULL */
	void *data;
	const struct call_listener *calls; /* or NULL */
	/* Unless it is 0, a channel is skipped if it has none of these kinds, as KIND_BITs. */
	uint64_t only_channels_with;
};

/*
 * Set the trace's path and stack table first, and zero its other members. Returns NULL on success.
 * If nothing can be read, it returns a message, which the caller frees.
 */
char *trace_read(struct trace_info *trace, const struct event_listener *listener);

/* Reads a recording that is still running, a little further at each call. */
struct trace_follower;

/* The trace is set up as for trace_read. It and the listener must outlive the follower. */
struct trace_follower *trace_follower_create(struct trace_info *trace,
					     const struct event_listener *listener);
void trace_follower_destroy(struct trace_follower *follower);

/*
 * Gives the listener the events that are new. Returns false if the recording cannot be followed any
 * further. The caller must then drop what it has gathered, and read the trace from its beginning.
 */
bool trace_follower_read(struct trace_follower *follower);

#endif
