/* An event as either reader gives it: plain values, which last until the listener returns. */
#ifndef TOOL_DECODE_SOURCE_EVENT_H
#define TOOL_DECODE_SOURCE_EVENT_H

#include "tool/decode/layout.h"

struct plain_value {
	uint64_t
		number; /* an integer, with its sign extended; a count of items; a stack's length */
	const void *data; /* a text, with a NUL after it; bytes; or an array of uint64_t */
};

enum stack_value_type {
	STACK_VALUE_NONE,
	STACK_VALUE_ID,
	STACK_VALUE_TEXT,
};

/* What one of our contexts recorded. */
struct stack_value {
	enum stack_value_type type;
	struct plain_value value;
};

struct source_event {
	struct channel_layout *channel;
	struct event_layout *layout;
	int64_t time;
	bool precedes_overlap;
	struct stack_value *stacks; /* one for each of the channel's */
	/* Walks the whole payload. The event's fields member must be this one's. */
	void (*visit_fields)(const struct event *event, struct field_visitor *visitor);
	const void *fields;
	const struct plain_value *values; /* by role; only those that the layout has are set */
};

struct source_listener {
	/* Called for each channel before any event. Returns whether to read it. */
	bool (*channel)(void *data, struct channel_layout *channel);
	/* Called in time order. Returns whether to go on. */
	bool (*event)(void *data, const struct source_event *event);
	void (*progress)(double fraction); /* or NULL */
	void *data;
};

static inline bool source_has(const struct source_event *event, enum role role)
{
	return event->layout->roles >> role & 1;
}

static inline uint64_t source_number(const struct source_event *event, enum role role,
				     uint64_t fallback)
{
	return source_has(event, role) ? event->values[role].number : fallback;
}

/* These give an empty one if the event lacks the role. */
static inline const char *source_text(const struct source_event *event, enum role role)
{
	return source_has(event, role) ? event->values[role].data : "";
}

static inline struct plain_value source_array(const struct source_event *event, enum role role)
{
	return source_has(event, role) ? event->values[role] : (struct plain_value){ 0, "" };
}

/* Bytes in hexadecimal, for the caller to free. */
char *source_hex(const struct source_event *event, enum role role);

#endif
