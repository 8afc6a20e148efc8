/* Reads all the traces under a path with libbabeltrace2, as one series of events. */
#ifndef TRACE_SOURCE_H
#define TRACE_SOURCE_H

#include "model/trace_health.h"
#include "trace/layout.h"

struct source_event {
	struct channel_layout *channel;
	struct event_layout *layout;
	const bt_field *contexts;
	const bt_field *payload;
	int64_t time;
	bool precedes_overlap;
};

struct source_listener {
	/* Called for each channel before any event. Returns whether to read it. */
	bool (*channel)(void *data, struct channel_layout *channel);
	/* Called in time order. Returns whether to go on. */
	bool (*event)(void *data, const struct source_event *event);
	void (*progress)(double fraction); /* or NULL */
	void *data;
};

/* Reads all that can be read. Returns NULL, or if that is nothing a message for the caller to free.
 */
char *source_read(const char *path, const struct source_listener *listener,
		  struct trace_health *ret);

#endif
