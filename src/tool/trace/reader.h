/* Reads a trace as the model's events, each with its thread and its stack. */
#ifndef TOOL_TRACE_READER_H
#define TOOL_TRACE_READER_H

#include "tool/model/recording.h"

struct event_listener {
	bool (*event)(void *data, const struct event *event); /* returns whether to go on */
	void (*progress)(double fraction);		      /* or NULL */
	void *data;
};

/*
 * The recording needs its path and its stack table, and zeroes otherwise. Returns NULL, or if
 * nothing can be read a message for the caller to free.
 */
char *trace_read(struct recording *recording, const struct event_listener *listener);

#endif
