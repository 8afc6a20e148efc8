/* SPDX-License-Identifier: MIT */
#include "tool/show/plugin/message_maker.h"

#include "tool/base/system/path.h"
#include "tool/show/formats/json.h"
#include "tool/show/plugin/field_classes.h"

/* The members of the common context, of which the first four are as record's, and of each frame. */
enum {
	CONTEXT_PID,
	CONTEXT_TID,
	CONTEXT_PID_NAMESPACE,
	CONTEXT_THREAD,
	CONTEXT_HOST,
	CONTEXT_FRAMES,
	CONTEXT_END
};
enum {
	PLACE_FUNCTION,
	PLACE_FILE,
	PLACE_LINE,
	PLACE_INLINED,
	PLACE_MODULE,
	PLACE_ADDRESS
};

static bt_field_class *place_class(bt_trace_class *trace_class)
{
	bt_field_class *place = MADE(bt_field_class_structure_create(trace_class));

	add_member(place, "function", bt_field_class_string_create(trace_class));
	add_member(place, "file", bt_field_class_string_create(trace_class));
	add_member(place, "line", bt_field_class_integer_unsigned_create(trace_class));
	add_member(place, "inlined", bt_field_class_bool_create(trace_class));
	add_member(place, "module", bt_field_class_string_create(trace_class));
	add_member(place, "address", hexadecimal_class(trace_class));
	return place;
}

static bt_field_class *context_class(const struct message_maker *maker, bt_trace_class *trace_class)
{
	bt_field_class *context = MADE(bt_field_class_structure_create(trace_class));

	add_member(context, "vpid", bt_field_class_integer_signed_create(trace_class));
	add_member(context, "vtid", bt_field_class_integer_signed_create(trace_class));
	add_member(context, "pid_ns", bt_field_class_integer_unsigned_create(trace_class));
	add_member(context, "procname", bt_field_class_string_create(trace_class));
	add_member(context, "hostname", bt_field_class_string_create(trace_class));
	if (maker->parameters->gives_frames) {
		add_member(context, "callstack",
			   array_class(trace_class, maker->protocol, place_class(trace_class)));
		add_member(context, "callstack_end", bt_field_class_string_create(trace_class));
	}
	return context;
}

/* A new clock class counts nanoseconds since 1970, as our events do. */
static bt_clock_class *clock_class(bt_self_component *component, int64_t offset)
{
	const int64_t second = 1000000000;
	const int64_t fraction = (offset % second + second) % second;
	bt_clock_class *clock = MADE(bt_clock_class_create(component));

	bt_clock_class_set_name(clock, "realtime");
	bt_clock_class_set_offset(clock, (offset - fraction) / second, fraction);
	return clock;
}

/* babeltrace2's --fields prints these entries, and Trace Compass chooses its analyses by them. */
static void describe_trace(const struct message_maker *maker, bt_trace *trace)
{
	const struct trace_info *info = maker->trace;
	const char *directory = path_base_name(info->path);

	bt_trace_set_name(trace, maker->parameters->trace_name ?: *directory ? directory : "trace");
	if (info->host && *info->host && !info->has_several_hosts)
		MADE(!bt_trace_set_environment_entry_string(trace, "hostname", info->host));
	if (info->has_user_space) {
		MADE(!bt_trace_set_environment_entry_string(trace, "domain", "ust"));
		MADE(!bt_trace_set_environment_entry_string(trace, "tracer_name", "lttng-ust"));
	}
}

const bt_message *message_of_stream_beginning(struct message_maker *maker)
{
	bt_self_component *component = bt_self_message_iterator_borrow_component(maker->iterator);
	bt_trace_class *trace_class = MADE(bt_trace_class_create(component));
	bt_stream_class *stream_class = MADE(bt_stream_class_create(trace_class));
	bt_clock_class *clock = clock_class(component, maker->parameters->clock_offset);
	bt_field_class *context = context_class(maker, trace_class);
	bt_trace *trace;

	bt_stream_class_set_default_clock_class(stream_class, clock);
	/* Without a packet that has times, babeltrace 2.1 writes CTF that it aborts on. */
	bt_stream_class_set_supports_packets(stream_class, BT_TRUE, BT_TRUE, BT_TRUE);
	bt_stream_class_set_supports_discarded_events(stream_class, BT_TRUE, BT_TRUE);
	bt_stream_class_set_supports_discarded_packets(stream_class, BT_TRUE, BT_TRUE);
	bt_stream_class_set_event_common_context_field_class(stream_class, context);
	trace = MADE(bt_trace_create(trace_class));
	describe_trace(maker, trace);
	maker->stream = MADE(bt_stream_create(stream_class, trace));
	bt_trace_put_ref(trace);
	bt_field_class_put_ref(context);
	bt_clock_class_put_ref(clock);
	bt_stream_class_put_ref(stream_class);
	bt_trace_class_put_ref(trace_class);
	return bt_message_stream_beginning_create(maker->iterator, maker->stream);
}

const bt_message *message_of_stream_end(const struct message_maker *maker)
{
	return bt_message_stream_end_create(maker->iterator, maker->stream);
}

void message_maker_init(struct message_maker *maker, bt_self_message_iterator *iterator,
			const struct parameters *parameters, const struct trace_info *trace)
{
	bt_self_component *component = bt_self_message_iterator_borrow_component(iterator);

	*maker = (struct message_maker){ .iterator = iterator,
					 .protocol =
						 bt_self_component_get_graph_mip_version(component),
					 .parameters = parameters,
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

/* One name has several classes if its fields vary in type, as those with a variant do. */
static const bt_event_class *find_class(struct message_maker *maker, uint32_t name)
{
	bt_stream_class *stream_class = bt_stream_borrow_class(maker->stream);
	uint32_t *number =
		hash_map_slot(&maker->classes_by_shape,
			      maker->payload.values.items->shape +
				      hash_number(name + maker->contexts.values.items->shape));

	if (!*number) {
		bt_event_class *made = MADE(bt_event_class_create(stream_class));
		bt_trace_class *trace_class = bt_stream_class_borrow_trace_class(stream_class);
		bt_field_class *payload =
			payload_tree_class(&maker->payload, trace_class, maker->protocol);

		if (maker->contexts.values.items->count) {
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

static void set_text(bt_field *structure, uint64_t index, const char *text)
{
	MADE(!bt_field_string_set_value(member_at(structure, index), text ?: ""));
}

static void fill_place(bt_field *field, const struct place *place)
{
	const struct module *module = place->module;

	set_text(field, PLACE_FUNCTION, place->function->name);
	set_text(field, PLACE_FILE, place->file);
	bt_field_integer_unsigned_set_value(member_at(field, PLACE_LINE),
					    place->file ? place->line : 0);
	bt_field_bool_set_value(member_at(field, PLACE_INLINED), place->is_inlined);
	set_text(field, PLACE_MODULE, !module ? "" : *module->path ? module->path : module->name);
	bt_field_integer_unsigned_set_value(member_at(field, PLACE_ADDRESS), place->address);
}

static void fill_stack(struct stack_table *stacks, bt_field *context, uint32_t stack)
{
	bt_field *array = member_at(context, CONTEXT_FRAMES);
	uint64_t count = 0;

	for (uint32_t at = stack; !is_root(at); at = call_tree_caller(&stacks->tree, at))
		count += stack_table_places(stacks, stack_table_top(stacks, at))->count;
	MADE(!bt_field_array_dynamic_set_length(array, count));
	for (count = 0; !is_root(stack); stack = call_tree_caller(&stacks->tree, stack)) {
		const place_list *places = &stack_table_top(stacks, stack)->places;

		vector_for_each(place, places)
			fill_place(bt_field_array_borrow_element_field_by_index(array, count++),
				   place);
	}
	set_text(context, CONTEXT_END, json_end_of(stack));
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

const bt_message *message_of_event(struct message_maker *maker, const struct event *event)
{
	const struct process *process = event->thread->process;
	bt_message *message;
	bt_field *context;

	payload_tree_read(&maker->payload, event, FIELDS_OF_PAYLOAD,
			  maker->parameters->is_like_ctf);
	payload_tree_read(&maker->contexts, event, FIELDS_OF_OTHER_CONTEXT,
			  maker->parameters->is_like_ctf);
	message = MADE(bt_message_event_create_with_packet_and_default_clock_snapshot(
		maker->iterator, find_class(maker, event->name), maker->packet,
		advance_time(maker, event->time)));
	payload_tree_fill(&maker->payload,
			  bt_event_borrow_payload_field(bt_message_event_borrow_event(message)));
	if (maker->contexts.values.items->count)
		payload_tree_fill(&maker->contexts,
				  bt_event_borrow_specific_context_field(
					  bt_message_event_borrow_event(message)));
	context = bt_event_borrow_common_context_field(bt_message_event_borrow_event(message));
	set_text(context, CONTEXT_HOST, process->key.host);
	bt_field_integer_signed_set_value(member_at(context, CONTEXT_PID), process->key.pid);
	bt_field_integer_signed_set_value(member_at(context, CONTEXT_TID), event->thread->tid);
	bt_field_integer_unsigned_set_value(member_at(context, CONTEXT_PID_NAMESPACE),
					    process->key.pid_namespace);
	set_text(context, CONTEXT_THREAD, thread_name(event->thread));
	if (maker->parameters->gives_frames)
		fill_stack(maker->trace->stacks, context, event->stack);
	return message;
}

static void visit_caveat(const struct event *event, enum field_set set,
			 struct field_visitor *visitor)
{
	const struct caveat *caveat = event->fields;

	if (set != FIELDS_OF_PAYLOAD)
		return;
	visitor->text(visitor, "code", caveat->code);
	visitor->text(visitor, "message", caveat->message);
}

const bt_message *message_of_caveat(struct message_maker *maker, const struct caveat *caveat)
{
	struct process process = { .name = NULL };
	struct thread thread = { .process = &process };

	return message_of_event(
		maker, &(struct event){ .name = string_pool_add(&maker->trace->stacks->strings,
								"lttng_callstack:warning"),
					.thread = &thread,
					.visit_fields = visit_caveat,
					.fields = caveat });
}
