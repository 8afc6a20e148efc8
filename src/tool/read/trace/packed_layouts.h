/* SPDX-License-Identifier: MIT */
/* The channels and the classes of ordinary events that packed records are passed on as. */
#ifndef TOOL_READ_TRACE_PACKED_LAYOUTS_H
#define TOOL_READ_TRACE_PACKED_LAYOUTS_H

#include "tool/read/decode/source_event.h"
#include "tool/read/trace/unpacked_batch.h"

enum unpacked_channel {
	CHANNEL_WITH_STACKS,
	CHANNEL_WITHOUT_STACKS, /* for a free or a release that has none */
	CHANNEL_OF_BOOKKEEPING,
	UNPACKED_CHANNEL_COUNT
};

/* How to pass on one kind of record. */
struct record_route {
	struct channel_layout *channel;
	struct event_layout *layout; /* NULL if the listener wants none */
};

struct packed_layouts {
	struct channel_layout *channels[UNPACKED_CHANNEL_COUNT];
	struct record_route routes[RECORD_KIND_COUNT]
				  [2]; /* by kind, and by whether it has a stack */
	bool has_sources;	       /* the metadata says what was looked for */
	bool has_samples;
	unsigned columns_needed; /* by the listener; 0 if it wants nothing */
};

/* An event that is not a call. It is the fields member of its source event. */
struct unpacked_fields {
	struct event_storage storage;
	/* A live sample spells out its stack. The frames are innermost first. */
	enum stack_end stack_end;
	struct plain_value frames;
};

/* Whether the channel declares the packer's event of format 3, or of format 2. */
bool declares_packed_records(const struct channel_layout *packed);

/* Offers the listener the channels, which declare only what the packed channel says it may hold. */
void packed_layouts_init(struct packed_layouts *layouts, const struct channel_layout *packed,
			 const struct source_listener *listener);
void packed_layouts_deinit(struct packed_layouts *layouts);

/* The layouts find each role's value at its index in an array of plain values. */
void unpacked_fields_set_roles(const struct unpacked_fields *fields,
			       const struct event_layout *layout, uint64_t context_roles,
			       struct plain_value *values);

/* For the visit_fields of a call, whose fields member is its record, and of any other event. */
field_walker unpacked_call_visit, unpacked_fields_visit;

#endif
