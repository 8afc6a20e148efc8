/* SPDX-License-Identifier: MIT */
/*
 * Packed records are passed on as if they were ordinary events. These are the channels and the
 * event classes that they appear to have.
 */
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
	unsigned columns_needed; /* the columns that the listener needs; 0 if it wants nothing */
};

/*
 * The fields of a record that is not a heap call. Its source event's member "fields" points here.
 */
struct unpacked_fields {
	struct event_storage storage;
	/* The event for a live sample includes its stack, innermost frame first. */
	enum stack_end stack_end;
	struct plain_value frames;
};

/* Whether the channel declares the packer's event of format 3, or of format 2. */
bool declares_packed_records(const struct channel_layout *packed);

/*
 * Offers the channels to the listener. They declare only the events that the packed channel's
 * metadata says were recorded.
 */
void packed_layouts_init(struct packed_layouts *layouts, const struct channel_layout *packed,
			 const struct source_listener *listener);
void packed_layouts_deinit(struct packed_layouts *layouts);

/*
 * Fills in an array of values, in which the layouts expect each role's value at that role's index.
 */
void unpacked_fields_set_roles(const struct unpacked_fields *fields,
			       const struct event_layout *layout, uint64_t context_roles,
			       struct plain_value *values);

/*
 * These serve as an event's visit_fields: the first for a heap call, whose member "fields" is its
 * record, and the second for any other event.
 */
field_walker unpacked_call_visit, unpacked_fields_visit;

#endif
