/* SPDX-License-Identifier: MIT */
#include "tool/show/plugin/message_maker.h"

#include "tool/show/plugin/field_classes.h"

bt_clock_class *clock_class_create(bt_self_component *component, int64_t offset)
{
	const int64_t second = 1000000000;
	const int64_t fraction = (offset % second + second) % second;
	bt_clock_class *clock = MADE(bt_clock_class_create(component));

	bt_clock_class_set_name(clock, "realtime");
	bt_clock_class_set_offset(clock, (offset - fraction) / second, fraction);
	return clock;
}

void message_maker_init(struct message_maker *maker, bt_self_message_iterator *iterator,
			enum payload_style style, const struct trace_info *trace)
{
	bt_self_component *component = bt_self_message_iterator_borrow_component(iterator);

	*maker = (struct message_maker){ .iterator = iterator,
					 .protocol =
						 bt_self_component_get_graph_mip_version(component),
					 .style = style,
					 .trace = trace };
}

void message_maker_deinit(struct message_maker *maker)
{
	bt_packet_put_ref(maker->packet);
	bt_stream_put_ref(maker->stream);
	hash_map_deinit(&maker->classes_by_shape);
	payload_tree_deinit(&maker->payload);
	payload_tree_deinit(&maker->contexts);
}

void message_maker_create_stream(struct message_maker *maker, bt_trace *trace,
				 bt_clock_class *clock, bt_field_class *context)
{
	bt_stream_class *stream_class = MADE(bt_stream_class_create(bt_trace_borrow_class(trace)));

	bt_stream_class_set_default_clock_class(stream_class, clock);
	/* Without a packet that has times, babeltrace 2.1 writes CTF that it aborts on. */
	bt_stream_class_set_supports_packets(stream_class, BT_TRUE, BT_TRUE, BT_TRUE);
	bt_stream_class_set_supports_discarded_events(stream_class, BT_TRUE, BT_TRUE);
	bt_stream_class_set_supports_discarded_packets(stream_class, BT_TRUE, BT_TRUE);
	bt_stream_class_set_event_common_context_field_class(stream_class, context);
	maker->stream = MADE(bt_stream_create(stream_class, trace));
	bt_field_class_put_ref(context);
	bt_stream_class_put_ref(stream_class);
}

const bt_message *message_of_stream_end(const struct message_maker *maker)
{
	return bt_message_stream_end_create(maker->iterator, maker->stream);
}

static bool has_contexts(const struct message_maker *maker)
{
	return maker->contexts.values.count > 1;
}

/* One name has several classes if its fields vary in type, as those with a variant do. */
static const bt_event_class *find_class(struct message_maker *maker, uint32_t name)
{
	bt_stream_class *stream_class = bt_stream_borrow_class(maker->stream);
	uint32_t *number = hash_map_slot(
		&maker->classes_by_shape,
		maker->payload.values.items->shape +
			hash_number(name + (has_contexts(maker)
						    ? maker->contexts.values.items->shape
						    : 0)));

	if (!*number) {
		bt_event_class *made = MADE(bt_event_class_create(stream_class));
		bt_trace_class *trace_class = bt_stream_class_borrow_trace_class(stream_class);
		bt_field_class *payload =
			payload_tree_class(&maker->payload, trace_class, maker->protocol);

		if (has_contexts(maker)) {
			bt_field_class *contexts =
				payload_tree_class(&maker->contexts, trace_class, maker->protocol);

			bt_event_class_set_specific_context_field_class(made, contexts);
			bt_field_class_put_ref(contexts);
		}
		bt_event_class_set_name(made,
					string_pool_text(&maker->trace->stacks->strings, name));
		bt_event_class_set_payload_field_class(made, payload);
		*number = bt_stream_class_get_event_class_count(stream_class);
		bt_field_class_put_ref(payload);
		bt_event_class_put_ref(made);
	}
	return bt_stream_class_borrow_event_class_by_index_const(stream_class, *number - 1);
}

static uint64_t advance_time(struct message_maker *maker, int64_t time)
{
	if (time > 0 && (uint64_t) time > maker->time)
		maker->time = time;
	return maker->time;
}

const bt_message *message_of_packet_beginning(struct message_maker *maker, int64_t time)
{
	maker->packet = MADE(bt_packet_create(maker->stream));
	return bt_message_packet_beginning_create_with_default_clock_snapshot(
		maker->iterator, maker->packet, advance_time(maker, time));
}

const bt_message *message_of_packet_end(struct message_maker *maker)
{
	const bt_message *message = bt_message_packet_end_create_with_default_clock_snapshot(
		maker->iterator, maker->packet, maker->time);

	BT_PACKET_PUT_REF_AND_RESET(maker->packet);
	return message;
}

const bt_message *message_of_lost_events(const struct message_maker *maker, uint64_t count)
{
	bt_message *message = MADE(bt_message_discarded_events_create_with_default_clock_snapshots(
		maker->iterator, maker->stream, maker->time, maker->time));

	bt_message_discarded_events_set_count(message, count);
	return message;
}

const bt_message *message_of_lost_packets(const struct message_maker *maker, uint64_t count)
{
	bt_message *message = MADE(bt_message_discarded_packets_create_with_default_clock_snapshots(
		maker->iterator, maker->stream, maker->time, maker->time));

	bt_message_discarded_packets_set_count(message, count);
	return message;
}

bt_message *message_of_fields(struct message_maker *maker, const struct event *event)
{
	bt_message *message;

	payload_tree_read(&maker->payload, event, FIELDS_OF_PAYLOAD, maker->style);
	if (maker->style != PAYLOAD_FOR_EXPORT)
		payload_tree_read(&maker->contexts, event, FIELDS_OF_OTHER_CONTEXT, maker->style);
	message = MADE(bt_message_event_create_with_packet_and_default_clock_snapshot(
		maker->iterator, find_class(maker, event->name), maker->packet,
		advance_time(maker, event->time)));
	payload_tree_fill(&maker->payload,
			  bt_event_borrow_payload_field(bt_message_event_borrow_event(message)));
	if (has_contexts(maker))
		payload_tree_fill(&maker->contexts,
				  bt_event_borrow_specific_context_field(
					  bt_message_event_borrow_event(message)));
	return message;
}
