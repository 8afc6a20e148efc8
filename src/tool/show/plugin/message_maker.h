/* SPDX-License-Identifier: MIT */
/* Turns events into the libbabeltrace2 messages of one stream, for the plugin and the CTF export.
 */
#ifndef TOOL_SHOW_PLUGIN_MESSAGE_MAKER_H
#define TOOL_SHOW_PLUGIN_MESSAGE_MAKER_H

#include "tool/model/trace_info.h"
#include "tool/show/plugin/payload_tree.h"

struct message_maker {
	bt_self_message_iterator *iterator;
	uint64_t protocol;
	enum payload_style style;
	const struct trace_info *trace;
	bt_stream *stream;		  /* NULL until it is created */
	bt_packet *packet;		  /* the open packet, or NULL */
	struct hash_map classes_by_shape; /* id + 1 */
	struct payload_tree payload;
	struct payload_tree contexts; /* those that the stream's common context has no place for */
	uint64_t time;		      /* of the latest message, which the next may not precede */
};

void message_maker_init(struct message_maker *maker, bt_self_message_iterator *iterator,
			enum payload_style style, const struct trace_info *trace);
void message_maker_deinit(struct message_maker *maker);

/* The clock counts nanoseconds since 1970, as our events do, plus the offset. */
bt_clock_class *clock_class_create(bt_self_component *component, int64_t offset);

/* Creates the maker's stream, and takes over the reference to the class of its common context. */
void message_maker_create_stream(struct message_maker *maker, bt_trace *trace,
				 bt_clock_class *clock, bt_field_class *context);

const bt_message *message_of_stream_end(const struct message_maker *maker);
const bt_message *message_of_packet_beginning(struct message_maker *maker, int64_t time);
const bt_message *message_of_packet_end(struct message_maker *maker);
const bt_message *message_of_lost_events(const struct message_maker *maker, uint64_t count);
const bt_message *message_of_lost_packets(const struct message_maker *maker, uint64_t count);

/* An event with its name, its time and its fields. The caller fills in the common context. */
bt_message *message_of_fields(struct message_maker *maker, const struct event *event);

static inline bt_field *message_context(bt_message *message)
{
	return bt_event_borrow_common_context_field(bt_message_event_borrow_event(message));
}

#endif
