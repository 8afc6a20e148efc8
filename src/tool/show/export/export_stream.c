/* SPDX-License-Identifier: MIT */
#include "tool/show/export/export_stream.h"

#include <string.h>

#include "tool/show/plugin/field_classes.h"

enum {
	/* Trace Compass seeks to a packet, and then reads on from the packet's start. */
	EVENTS_PER_PACKET = 4096
};

/* An id that the recording lacked is left out, so that report still warns of that. */
static bt_field_class *context_class(const struct export_stream *stream, bt_trace_class *class)
{
	bt_field_class *context = MADE(bt_field_class_structure_create(class));

	if (!stream->trace->lacks_pid)
		add_member(context, "vpid", bt_field_class_integer_signed_create(class));
	if (!stream->trace->lacks_tid)
		add_member(context, "vtid", bt_field_class_integer_signed_create(class));
	add_member(context, "pid_ns", bt_field_class_integer_unsigned_create(class));
	add_member(context, "procname", bt_field_class_string_create(class));
	if (stream->stacks)
		stack_contexts_declare(context, class);
	return context;
}

static void begin_file(struct export_stream *stream, const char *name)
{
	MADE(!bt_stream_set_name(stream->maker.stream, name));
	ctf_sink_add(stream->sink, bt_message_stream_beginning_create(stream->maker.iterator,
								      stream->maker.stream));
}

static void open_packet(struct export_stream *stream, int64_t time)
{
	if (!stream->maker.packet)
		ctf_sink_add(stream->sink, message_of_packet_beginning(&stream->maker, time));
}

static void close_packet(struct export_stream *stream)
{
	if (stream->maker.packet)
		ctf_sink_add(stream->sink, message_of_packet_end(&stream->maker));
	stream->events_in_packet = 0;
}

static void end_file(struct export_stream *stream)
{
	close_packet(stream);
	ctf_sink_add(stream->sink, message_of_stream_end(&stream->maker));
}

void export_stream_begin(struct export_stream *stream, bt_trace *trace, bt_clock_class *clock,
			 const char *name)
{
	message_maker_init(&stream->maker, stream->sink->iterator, PAYLOAD_FOR_EXPORT,
			   stream->trace);
	message_maker_create_stream(&stream->maker, trace, clock,
				    context_class(stream, bt_trace_borrow_class(trace)));
	begin_file(stream, name);
}

void export_stream_switch(struct export_stream *stream, const char *name)
{
	bt_stream *old = stream->maker.stream;

	end_file(stream);
	stream->maker.stream =
		MADE(bt_stream_create(bt_stream_borrow_class(old), bt_stream_borrow_trace(old)));
	bt_stream_put_ref(old);
	begin_file(stream, name);
}

/* sink.ctf.fs accepts the counts only between two packets. */
void export_stream_add_losses(struct export_stream *stream, const struct trace_health *health)
{
	if (!health->lost_events && !health->lost_packets)
		return;
	open_packet(stream, 0);
	close_packet(stream);
	if (health->lost_events)
		ctf_sink_add(stream->sink,
			     message_of_lost_events(&stream->maker, health->lost_events));
	if (health->lost_packets)
		ctf_sink_add(stream->sink,
			     message_of_lost_packets(&stream->maker, health->lost_packets));
	open_packet(stream, 0);
}

void export_stream_end(struct export_stream *stream)
{
	end_file(stream);
	message_maker_deinit(&stream->maker);
}

/* A trace has one host, so the namespace keeps the equal pids of several hosts apart. */
static uint64_t namespace_of(const struct export_stream *stream, const struct process_key *key)
{
	return key->pid_namespace + (stream->trace->has_several_hosts
					     ? hash_buffer(key->host, strlen(key->host), 0)
					     : 0);
}

void export_stream_add(struct export_stream *stream, const struct event *event,
		       const char *thread_name)
{
	const struct process_key *key = &event->thread->process->key;
	bt_message *message;
	bt_field *context;
	uint64_t member = 0;

	open_packet(stream, event->time);
	message = message_of_fields(&stream->maker, event);
	context = message_context(message);
	if (!stream->trace->lacks_pid)
		bt_field_integer_signed_set_value(member_at(context, member++), key->pid);
	if (!stream->trace->lacks_tid)
		bt_field_integer_signed_set_value(member_at(context, member++), event->thread->tid);
	bt_field_integer_unsigned_set_value(member_at(context, member++),
					    namespace_of(stream, key));
	set_text(context, member++, thread_name);
	if (stream->stacks)
		stack_contexts_fill(stream->stacks, context, member, event);
	ctf_sink_add(stream->sink, message);
	if (++stream->events_in_packet == EVENTS_PER_PACKET)
		close_packet(stream);
}

static void visit_made_fields(const struct event *event, enum field_set set,
			      struct field_visitor *visitor)
{
	for (const struct made_field *field = event->fields;
	     set == FIELDS_OF_PAYLOAD && field->name; field++) {
		const struct integer_form form = { 64, field->form == MADE_SIGNED,
						   field->form == MADE_HEXADECIMAL };

		if (field->form == MADE_EMPTY_TEXT)
			visitor->text(visitor, field->name, "");
		else
			visitor->integer(visitor, field->name, field->value, form);
	}
}

struct event event_with_fields(const struct event *event, uint32_t name,
			       const struct made_field *fields)
{
	struct event copy = *event;

	copy.name = name;
	copy.visit_fields = visit_made_fields;
	copy.fields = fields;
	return copy;
}
