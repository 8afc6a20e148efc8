/* SPDX-License-Identifier: MIT */
/* Which fields of each class of event we read, worked out once per class and for either reader. */
#ifndef TOOL_READ_DECODE_LAYOUT_H
#define TOOL_READ_DECODE_LAYOUT_H

#include "tool/base/util/hash_map.h"
#include "tool/base/util/vector.h"
#include "tool/read/decode/known_events.h"

_Static_assert(ROLE_LIMIT <= 64, "a set of roles is one word");

enum member_type {
	MEMBER_OTHER,
	MEMBER_INTEGER,
	MEMBER_TEXT,
	MEMBER_BYTES,
	MEMBER_NUMBERS, /* an array of unsigned integers that are not bytes */
	MEMBER_VARIANT,
};

/* A field of a payload, or a context. */
struct member {
	const char *name;
	enum member_type type;
};

typedef VECTOR(struct member) member_list;

struct stack_context {
	const char *name; /* what follows "$app.callstack:" */
	unsigned index;	  /* among the contexts */
	unsigned rank;	  /* the lowest tells the most */
};

struct event_layout {
	const char *name;
	enum event_kind kind;
	uint64_t roles;		      /* a bit for each that it has, the channel's included */
	unsigned members[ROLE_LIMIT]; /* indexes in the payload, of those not the channel's */
	uint8_t places[ROLE_LIMIT];   /* where its value begins among the event's words */
	/* These are for whoever reads the events to set. */
	uint64_t user_value;
	bool is_usual;
};

/* What the streams of one channel share. */
struct channel_layout {
	const void *trace; /* equal for the channels of one trace; NULL if it is unpacked */
	const char *host;
	const char *procname; /* of per-process buffers, or NULL */
	int64_t pid;	      /* of per-process buffers, or 0 */
	bool is_kernel;
	bool is_unpacked;	      /* its events were records in packed events */
	uint64_t roles;		      /* a bit for each that a context plays */
	unsigned members[ROLE_LIMIT]; /* their indexes among the contexts */
	uint8_t places[ROLE_LIMIT];
	unsigned payload_place, word_count;  /* the latter is the most that any event needs */
	VECTOR(struct stack_context) stacks; /* best first */
	const char *counters_context;	     /* the name of our context of counters, or NULL */
	VECTOR(struct event_layout) events;
	struct hash_map events_by_id; /* index + 1 */
	uint64_t kinds;		      /* a bit for each kind that the channel declares */
};

/* The names, here and in the events, must last as long as the layout. */
struct channel_layout *channel_layout_create(const member_list *contexts);
/* From the trace's environment. Each text may be NULL, as may an event's name. */
void channel_layout_set_origin(struct channel_layout *channel, const char *host, const char *domain,
			       const char *procname, int64_t pid);
void channel_layout_add_event(struct channel_layout *channel, uint64_t id, const char *name,
			      const member_list *payload);
void channel_layout_destroy(struct channel_layout *channel);

static inline bool channel_has(const struct channel_layout *channel, enum role role)
{
	return channel->roles >> role & 1;
}

static inline enum member_type role_type(enum role role)
{
	if (role < ROLE_BYTES)
		return role < ROLE_TEXT ? MEMBER_INTEGER : MEMBER_TEXT;
	return role < ROLE_KERNEL_STACK ? MEMBER_BYTES : MEMBER_NUMBERS;
}

#endif
