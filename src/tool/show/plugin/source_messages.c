/* SPDX-License-Identifier: MIT */
#include "tool/show/plugin/source_messages.h"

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

static bt_field_class *context_class(const struct message_maker *maker,
				     const struct parameters *parameters,
				     bt_trace_class *trace_class)
{
	bt_field_class *context = MADE(bt_field_class_structure_create(trace_class));

	add_member(context, "vpid", bt_field_class_integer_signed_create(trace_class));
	add_member(context, "vtid", bt_field_class_integer_signed_create(trace_class));
	add_member(context, "pid_ns", bt_field_class_integer_unsigned_create(trace_class));
	add_member(context, "procname", bt_field_class_string_create(trace_class));
	add_member(context, "hostname", bt_field_class_string_create(trace_class));
	if (parameters->gives_frames) {
		add_member(
			context, "callstack",
			array_class(trace_class, maker->protocol, place_class(trace_class), NULL));
		add_member(context, "callstack_end", bt_field_class_string_create(trace_class));
	}
	return context;
}

/* babeltrace2's --fields prints these entries, and Trace Compass chooses its analyses by them. */
static void describe_trace(const struct message_maker *maker, const struct parameters *parameters,
			   bt_trace *trace)
{
	const struct trace_info *info = maker->trace;
	const char *directory = path_base_name(info->path);

	bt_trace_set_name(trace, parameters->trace_name ?: *directory ? directory : "trace");
	if (info->host && *info->host && !info->has_several_hosts)
		MADE(!bt_trace_set_environment_entry_string(trace, "hostname", info->host));
	if (info->has_user_space) {
		MADE(!bt_trace_set_environment_entry_string(trace, "domain", "ust"));
		MADE(!bt_trace_set_environment_entry_string(trace, "tracer_name", "lttng-ust"));
	}
}

const bt_message *message_of_stream_beginning(struct message_maker *maker,
					      const struct parameters *parameters)
{
	bt_self_component *component = bt_self_message_iterator_borrow_component(maker->iterator);
	bt_trace_class *trace_class = MADE(bt_trace_class_create(component));
	bt_trace *trace = MADE(bt_trace_create(trace_class));
	bt_clock_class *clock = clock_class_create(component, parameters->clock_offset);

	describe_trace(maker, parameters, trace);
	message_maker_create_stream(maker, trace, clock,
				    context_class(maker, parameters, trace_class));
	bt_clock_class_put_ref(clock);
	bt_trace_put_ref(trace);
	bt_trace_class_put_ref(trace_class);
	return bt_message_stream_beginning_create(maker->iterator, maker->stream);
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

const bt_message *message_of_event(struct message_maker *maker, const struct parameters *parameters,
				   const struct event *event)
{
	const struct process *process = event->thread->process;
	bt_message *message = message_of_fields(maker, event);
	bt_field *context = message_context(message);

	set_text(context, CONTEXT_HOST, process->key.host);
	bt_field_integer_signed_set_value(member_at(context, CONTEXT_PID), process->key.pid);
	bt_field_integer_signed_set_value(member_at(context, CONTEXT_TID), event->thread->tid);
	bt_field_integer_unsigned_set_value(member_at(context, CONTEXT_PID_NAMESPACE),
					    process->key.pid_namespace);
	set_text(context, CONTEXT_THREAD, thread_name(event->thread));
	if (parameters->gives_frames)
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

const bt_message *message_of_caveat(struct message_maker *maker,
				    const struct parameters *parameters,
				    const struct caveat *caveat)
{
	struct process process = { .name = NULL };
	struct thread thread = { .process = &process };

	return message_of_event(
		maker, parameters,
		&(struct event){ .name = string_pool_add(&maker->trace->stacks->strings,
							 "lttng_callstack:warning"),
				 .thread = &thread,
				 .visit_fields = visit_caveat,
				 .fields = caveat });
}
