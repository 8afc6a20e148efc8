/* SPDX-License-Identifier: MIT */
/* Turns libbabeltrace2's classes into layouts, and its events into plain values. */
#ifndef TOOL_READ_CTF_PLAIN_VALUES_H
#define TOOL_READ_CTF_PLAIN_VALUES_H

#include <babeltrace2/babeltrace.h>

#include "tool/read/decode/source_event.h"

/* Room for what an event's values point to. All zeroes is an empty storage. */
struct value_storage {
	VECTOR(struct stack_value) stacks;
	union source_word words[2 * ROLE_LIMIT];
	void *arrays[ROLE_LIMIT];
};

void value_storage_deinit(struct value_storage *storage);

/* The returned layout points into the stream's class and trace, which must outlive it. */
struct channel_layout *plain_channel_create(const bt_stream *stream);

/* Fills in the plain event, except its time. Its channel must be set already. */
void plain_values_take(struct source_event *plain, const bt_event *event,
		       struct value_storage *storage);

#endif
