/* SPDX-License-Identifier: MIT */
/* An event as both CTF readers deliver it. Its values last only until the listener returns. */
#ifndef TOOL_READ_DECODE_SOURCE_EVENT_H
#define TOOL_READ_DECODE_SOURCE_EVENT_H

#include "common/format/stack_text.h"
#include "tool/read/decode/layout.h"

struct plain_value {
	uint64_t
		number; /* an integer, with its sign extended; a count of items; a stack's length */
	const void *data; /* a text, with a NUL after it; bytes; or an array of uint64_t */
};

/* An integer takes one word. Any other value takes two, in the order of struct plain_value. */
union __attribute__((may_alias)) source_word {
	uint64_t number;
	const void *data;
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
	const struct stack_value *stacks; /* one for each of the channel's stack contexts */
	field_walker *visit_fields;	  /* copy this and the next member to the model's event */
	const void *fields;
	const union source_word *words; /* read them through the functions below */
	/*
	 * Guesses at the block and the stack of an upcoming event. Use them only for prefetching.
	 */
	uint64_t upcoming_address, upcoming_id;
};

struct source_listener {
	/* Called for each channel before any event. Returns whether to read it. */
	bool (*channel)(void *data, struct channel_layout *channel);
	/* Called in time order. Returns whether to go on. */
	bool (*event)(void *data, const struct source_event *event);
	void (*progress)(double fraction); /* or NULL */
	void *data;
	/* For an id that no event's text defines. The frames are outermost first. May be NULL. */
	void (*define_stack)(void *data, uint64_t id, enum stack_end end, const uint64_t *frames,
			     unsigned count);
};

static inline bool source_has(const struct source_event *event, enum role role)
{
	return event->layout->roles >> role & 1;
}

static inline uint64_t source_number(const struct source_event *event, enum role role,
				     uint64_t fallback)
{
	return source_has(event, role) ? event->words[event->layout->places[role]].number
				       : fallback;
}

/* These two return an empty text or array if the event lacks the role. */
static inline const char *source_text(const struct source_event *event, enum role role)
{
	return source_has(event, role) ? event->words[event->layout->places[role] + 1].data : "";
}

static inline struct plain_value source_array(const struct source_event *event, enum role role)
{
	return (struct plain_value){ source_number(event, role, 0), source_text(event, role) };
}

/*
 * The time at which a reader merges one of the packer's events, given its timestamp in nanoseconds
 * since 1970 and in cycles. The result is earlier than the event's records, whereas the timestamp
 * is later.
 */
int64_t source_packed_time(const struct source_event *event, int64_t time, uint64_t cycles);

/* Returns the role's bytes in hexadecimal, for the caller to free. */
char *source_hex(const struct source_event *event, enum role role);

#endif
