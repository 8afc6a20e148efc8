/* Reads all the traces under a path with libbabeltrace2, as one series of events. */
#ifndef TOOL_CTF_SOURCE_H
#define TOOL_CTF_SOURCE_H

#include "tool/ctf/layout.h"
#include "tool/model/trace_health.h"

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
