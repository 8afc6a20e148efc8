/* SPDX-License-Identifier: MIT */
/* Turns one trace's events into the messages of one stream. */
#ifndef TOOL_SHOW_PLUGIN_MESSAGE_MAKER_H
#define TOOL_SHOW_PLUGIN_MESSAGE_MAKER_H

#include "tool/analyse/caveats/caveats.h"
#include "tool/show/plugin/parameters.h"
#include "tool/show/plugin/payload_tree.h"

struct message_maker {
	bt_self_message_iterator *iterator;
	uint64_t protocol;
	const struct parameters *parameters;
	const struct trace_info *trace;
	bt_stream *stream;		  /* NULL before its beginning */
	bt_packet *packet;		  /* the open one, or NULL */
	struct hash_map classes_by_shape; /* id + 1 */
	struct payload_tree payload;
	struct payload_tree contexts; /* those that the stream's common context has no place for */
	uint64_t time;		      /* of the latest message, which the next may not precede */
};

void message_maker_init(struct message_maker *maker, bt_self_message_iterator *iterator,
			const struct parameters *parameters, const struct trace_info *trace);
void message_maker_deinit(struct message_maker *maker);

/* The recording must know its channels by now. */
const bt_message *message_of_stream_beginning(struct message_maker *maker);
const bt_message *message_of_stream_end(const struct message_maker *maker);
const bt_message *message_of_packet_beginning(struct message_maker *maker, int64_t time);
const bt_message *message_of_packet_end(struct message_maker *maker);
const bt_message *message_of_lost_events(const struct message_maker *maker, uint64_t count);
const bt_message *message_of_lost_packets(const struct message_maker *maker, uint64_t count);
const bt_message *message_of_event(struct message_maker *maker, const struct event *event);

/* An event that says what the trace lacks, so that this is not lost in a conversion. */
const bt_message *message_of_caveat(struct message_maker *maker, const struct caveat *caveat);

#endif
