/* SPDX-License-Identifier: MIT */
#include "tool/read/ctf/merge.h"

#include <stdio.h>

#include "tool/read/ctf/crash_guard.h"
#include "tool/read/ctf/plain_values.h"
#include "tool/read/decode/time_queue.h"

struct stream {
	bt_message_iterator *iterator;
	bt_message_array_const batch; /* we hold a reference to each from next on */
	uint64_t next, count;
	const char *file;
	struct channel_layout *channel;
	uint64_t overlap_cycles;
	int64_t time; /* of the event at next */
	bool precedes_overlap;
	bool has_failed; /* after the messages of this batch */
};

struct known_channel {
	const bt_stream_class *class; /* held, since the layout points into it and its trace */
	const bt_trace *trace;
	struct channel_layout *layout;
	bool is_wanted;
};

struct merge {
	const merge_inputs *inputs;
	const struct source_listener *listener;
	struct trace_health *health;
	string_list *damaged_files;
	struct stream *streams;
	VECTOR(struct known_channel) channels;
	time_queue queue;
	uint64_t packets_begun, packet_count;
	struct source_event event;
	struct value_storage storage;
};

static const struct known_channel *find_channel(struct merge *merge, const bt_stream *stream)
{
	struct known_channel channel = { .class = bt_stream_borrow_class_const(stream),
					 .trace = bt_stream_borrow_trace_const(stream) };

	for (size_t i = merge->channels.count; i-- > 0;) {
		if (merge->channels.items[i].class == channel.class)
			return &merge->channels.items[i];
	}
	bt_stream_class_get_ref(channel.class);
	bt_trace_get_ref(channel.trace);
	channel.layout = plain_channel_create(stream);
	channel.is_wanted = merge->listener->channel(merge->listener->data, channel.layout) &&
			    bt_stream_class_borrow_default_clock_class_const(channel.class);
	vector_push(&merge->channels, channel);
	return &merge->channels.items[merge->channels.count - 1];
}

/* Takes note of a message that is not an event. Returns whether to go on with its stream. */
static bool note_message(struct merge *merge, struct stream *stream, const bt_message *message)
{
	const struct known_channel *channel;
	uint64_t count = 1;

	switch (bt_message_get_type(message)) {
	case BT_MESSAGE_TYPE_STREAM_BEGINNING:
		channel = find_channel(merge,
				       bt_message_stream_beginning_borrow_stream_const(message));
		stream->channel = channel->layout;
		return channel->is_wanted;
	case BT_MESSAGE_TYPE_PACKET_BEGINNING:
		if (merge->listener->progress && merge->packets_begun < merge->packet_count)
			merge->listener->progress((double) merge->packets_begun++ /
						  merge->packet_count);
		break;
	case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
		if (bt_message_discarded_events_get_count(message, &count) !=
		    BT_PROPERTY_AVAILABILITY_AVAILABLE)
			count = 1;
		merge->health->lost_events += count;
		break;
	case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
		if (bt_message_discarded_packets_get_count(message, &count) !=
		    BT_PROPERTY_AVAILABILITY_AVAILABLE)
			count = 1;
		merge->health->lost_packets += count;
		break;
	default:
		break;
	}
	return true;
}

static bool note_damage(struct merge *merge, const struct stream *stream)
{
	strings_add_unique(merge->damaged_files, "%s", stream->file);
	bt_current_thread_clear_error();
	return false;
}

static bool read_batch(struct merge *merge, struct stream *stream)
{
	bt_message_iterator_next_status status;
	const bt_error *error;

	if (stream->has_failed)
		return false;
	crash_guard_watch(stream->file);
	status = bt_message_iterator_next(stream->iterator, &stream->batch, &stream->count);
	crash_guard_watch(NULL);
	stream->next = 0;
	if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK)
		stream->count = 0;
	/* Version 2.0 may report success and leave an error, on which its next call would abort. */
	error = bt_current_thread_take_error();
	stream->has_failed = status < 0 || error;
	if (error)
		bt_error_release(error);
	if (stream->has_failed)
		note_damage(merge, stream);
	return stream->count;
}

/* Moves to the stream's next event. Returns false if it has none. */
static bool seek_event(struct merge *merge, struct stream *stream)
{
	const bt_clock_snapshot *clock;

	for (;; bt_message_put_ref(stream->batch[stream->next++])) {
		if (stream->next == stream->count && !read_batch(merge, stream))
			return false;
		if (bt_message_get_type(stream->batch[stream->next]) == BT_MESSAGE_TYPE_EVENT)
			break;
		if (!note_message(merge, stream, stream->batch[stream->next]))
			return false;
	}
	clock = bt_message_event_borrow_default_clock_snapshot_const(stream->batch[stream->next]);
	stream->precedes_overlap = stream->overlap_cycles &&
				   bt_clock_snapshot_get_value(clock) < stream->overlap_cycles;
	if (bt_clock_snapshot_get_ns_from_origin(clock, &stream->time))
		return note_damage(merge, stream);
	if (stream->channel->kinds >> EVENT_PACKED & 1) {
		merge->event.channel = stream->channel;
		plain_values_take(&merge->event,
				  bt_message_event_borrow_event_const(stream->batch[stream->next]),
				  &merge->storage);
		if (merge->event.layout->kind == EVENT_PACKED)
			stream->time = source_packed_time(&merge->event, stream->time,
							  bt_clock_snapshot_get_value(clock));
	}
	return true;
}

static bool deliver(struct merge *merge, struct stream *stream)
{
	const bt_message *message = stream->batch[stream->next++];
	bool goes_on;

	merge->event.channel = stream->channel;
	merge->event.time = stream->time;
	merge->event.precedes_overlap = stream->precedes_overlap;
	plain_values_take(&merge->event, bt_message_event_borrow_event_const(message),
			  &merge->storage);
	goes_on = merge->listener->event(merge->listener->data, &merge->event);
	bt_message_put_ref(message);
	return goes_on;
}

static void close_stream(struct stream *stream)
{
	while (stream->next < stream->count)
		bt_message_put_ref(stream->batch[stream->next++]);
	BT_MESSAGE_ITERATOR_PUT_REF_AND_RESET(stream->iterator);
}

static void open_streams(struct merge *merge, bt_self_component_sink *sink)
{
	for (size_t i = 0; i < merge->inputs->count; i++) {
		struct stream *stream = &merge->streams[i];

		stream->file = merge->inputs->items[i].file;
		stream->overlap_cycles = merge->inputs->items[i].overlap_cycles;
		if (bt_message_iterator_create_from_sink_component(
			    sink, bt_self_component_sink_borrow_input_port_by_index(sink, i),
			    &stream->iterator))
			note_damage(merge, stream);
		else if (seek_event(merge, stream))
			time_queue_add(&merge->queue,
				       (struct queued_stream){ stream->time, stream });
		else
			close_stream(stream);
	}
}

static bt_component_class_sink_consume_method_status consume(bt_self_component_sink *sink)
{
	struct merge *merge =
		bt_self_component_get_data(bt_self_component_sink_as_self_component(sink));

	open_streams(merge, sink);
	while (merge->queue.count && deliver(merge, merge->queue.items[0].stream)) {
		struct stream *stream = merge->queue.items[0].stream;

		if (seek_event(merge, stream)) {
			time_queue_replace_first(&merge->queue,
						 (struct queued_stream){ stream->time, stream });
		} else {
			close_stream(stream);
			time_queue_remove_first(&merge->queue);
		}
	}
	vector_for_each(queued, &merge->queue)
		close_stream(queued->stream);
	return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_END;
}

static bt_component_class_initialize_method_status
initialize(bt_self_component_sink *sink, bt_self_component_sink_configuration *configuration,
	   const bt_value *parameters, void *data)
{
	struct merge *merge = data;

	(void) configuration;
	(void) parameters;
	bt_self_component_set_data(bt_self_component_sink_as_self_component(sink), merge);
	for (size_t i = 0; i < merge->inputs->count; i++) {
		char name[32];

		snprintf(name, sizeof(name), "in%zu", i);
		if (bt_self_component_sink_add_input_port(sink, name, NULL, NULL))
			return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_ERROR;
	}
	return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

bool merge_run(bt_graph *graph, const merge_inputs *inputs, uint64_t packet_count,
	       const struct source_listener *listener, struct trace_health *health,
	       string_list *damaged_files)
{
	struct merge merge = { .inputs = inputs,
			       .listener = listener,
			       .health = health,
			       .damaged_files = damaged_files,
			       .packet_count = packet_count,
			       .streams = xcalloc(inputs->count, sizeof(struct stream)) };
	bt_component_class_sink *class = bt_component_class_sink_create("merge", consume);
	const bt_component_sink *sink = NULL;
	bool is_fine = class && !bt_component_class_sink_set_initialize_method(class, initialize) &&
		       !bt_graph_add_sink_component_with_initialize_method_data(
			       graph, class, "merge", NULL, &merge, BT_LOGGING_LEVEL_NONE, &sink);

	for (size_t i = 0; is_fine && i < inputs->count; i++)
		is_fine = !bt_graph_connect_ports(
			graph, inputs->items[i].port,
			bt_component_sink_borrow_input_port_by_index_const(sink, i), NULL);
	crash_guard_begin();
	is_fine = is_fine && bt_graph_run(graph) == BT_GRAPH_RUN_STATUS_OK;
	crash_guard_end();
	vector_for_each(channel, &merge.channels) {
		channel_layout_destroy(channel->layout);
		bt_stream_class_put_ref(channel->class);
		bt_trace_put_ref(channel->trace);
	}
	bt_component_class_sink_put_ref(class);
	vector_deinit(&merge.channels);
	vector_deinit(&merge.queue);
	value_storage_deinit(&merge.storage);
	free(merge.streams);
	return is_fine;
}
