/* SPDX-License-Identifier: MIT */
#include "tool/read/metadata/tsdl.h"

#include <string.h>

#include "tool/read/metadata/tsdl_types.h"

/* CTF 1.8 knows the fields of its headers by their names. */
static const struct {
	const char *name;
	enum field_scope scope;
	enum field_meaning meaning;
} meanings[] = {
	{ "magic", SCOPE_PACKET_HEADER, MEANS_MAGIC },
	{ "stream_id", SCOPE_PACKET_HEADER, MEANS_STREAM_CLASS },
	{ "stream_instance_id", SCOPE_PACKET_HEADER, MEANS_STREAM },
	{ "timestamp_begin", SCOPE_PACKET_CONTEXT, MEANS_CLOCK },
	{ "content_size", SCOPE_PACKET_CONTEXT, MEANS_CONTENT_BITS },
	{ "packet_size", SCOPE_PACKET_CONTEXT, MEANS_PACKET_BITS },
	{ "packet_seq_num", SCOPE_PACKET_CONTEXT, MEANS_SEQUENCE },
	{ "events_discarded", SCOPE_PACKET_CONTEXT, MEANS_DISCARDED },
	{ "id", SCOPE_EVENT_HEADER, MEANS_EVENT_CLASS },
	{ "timestamp", SCOPE_EVENT_HEADER, MEANS_CLOCK },
};

/* NOLINTNEXTLINE(misc-no-recursion): the depth is checked. */
static struct field_class *with_meanings(struct field_class *field, enum field_scope scope,
					 unsigned depth)
{
	for (size_t i = 0; i < ARRAY_SIZE(meanings); i++) {
		if (meanings[i].scope == scope && !strcmp(meanings[i].name, field->name))
			field->meaning = meanings[i].meaning;
	}
	if (field->clock && scope == SCOPE_EVENT_HEADER)
		field->meaning = MEANS_CLOCK;
	for (struct field_class *child = field->children; child && depth < MAX_NESTING;
	     child = child->next)
		with_meanings(child, scope, depth + 1);
	return field;
}

static bool declares(const struct tsdl_attribute *attribute, const char *key)
{
	return attribute->type && token_is(attribute->key, key);
}

static void take_trace(struct tsdl_parser *parser)
{
	struct trace_class *trace = parser->trace;

	for (struct tsdl_attribute each; tsdl_take_attribute(parser, &each);) {
		if (declares(&each, "packet.header"))
			trace->packet_header = with_meanings(each.type, SCOPE_PACKET_HEADER, 0);
		else if (token_is(each.key, "uuid"))
			trace->uuid = token_text(trace, each.value);
		else if (token_is(each.key, "byte_order"))
			trace->order = tsdl_byte_order(parser, &each);
		else if (each.type || (token_is(each.key, "major") && each.value.number != 1) ||
			 (token_is(each.key, "minor") && each.value.number != 8))
			tsdl_object_to(parser, &each);
	}
}

static void take_environment(struct tsdl_parser *parser)
{
	struct trace_class *trace = parser->trace;

	for (struct tsdl_attribute each; tsdl_take_attribute(parser, &each);)
		trace_class_set_environment(
			trace, token_text(trace, each.key),
			each.value.kind == TOKEN_NUMBER ? NULL : token_text(trace, each.value),
			each.value.number);
}

static void take_clock(struct tsdl_parser *parser)
{
	struct clock_class *clock = trace_class_allocate(parser->trace, sizeof(*clock));

	clock->frequency = 1000000000;
	for (struct tsdl_attribute each; tsdl_take_attribute(parser, &each);) {
		if (token_is(each.key, "name"))
			clock->name = token_text(parser->trace, each.value);
		else if (token_is(each.key, "freq"))
			clock->frequency = tsdl_number(parser, &each);
		else if (token_is(each.key, "offset_s"))
			clock->offset_seconds = tsdl_number(parser, &each);
		else if (token_is(each.key, "offset") && *each.value.start == '-')
			tsdl_object_to(parser, &each);
		else if (token_is(each.key, "offset"))
			clock->offset_cycles = tsdl_number(parser, &each);
	}
	vector_push(&parser->trace->clocks, clock);
}

static void take_stream(struct tsdl_parser *parser)
{
	struct stream_class *stream = trace_class_allocate(parser->trace, sizeof(*stream));

	for (struct tsdl_attribute each; tsdl_take_attribute(parser, &each);) {
		if (token_is(each.key, "id"))
			stream->id = tsdl_number(parser, &each);
		else if (declares(&each, "packet.context"))
			stream->packet_context = with_meanings(each.type, SCOPE_PACKET_CONTEXT, 0);
		else if (declares(&each, "event.header"))
			stream->event_header = with_meanings(each.type, SCOPE_EVENT_HEADER, 0);
		else if (declares(&each, "event.context"))
			stream->event_context = each.type;
		else
			tsdl_object_to(parser, &each);
	}
	trace_class_add_stream(parser->trace, stream);
}

static void take_event(struct tsdl_parser *parser)
{
	struct event_class *event = trace_class_allocate(parser->trace, sizeof(*event));

	for (struct tsdl_attribute each; tsdl_take_attribute(parser, &each);) {
		if (token_is(each.key, "name"))
			event->name = token_text(parser->trace, each.value);
		else if (token_is(each.key, "id"))
			event->id = tsdl_number(parser, &each);
		else if (token_is(each.key, "stream_id"))
			event->stream_id = tsdl_number(parser, &each);
		else if (declares(&each, "fields"))
			event->payload = each.type;
		else if (each.type)
			tsdl_object_to(parser, &each);
	}
	vector_push(&parser->trace->events, event);
}

static void take_declaration(struct tsdl_parser *parser)
{
	static const struct {
		const char *keyword;
		void (*take)(struct tsdl_parser *parser);
	} blocks[] = {
		{ "event", take_event }, { "stream", take_stream },   { "trace", take_trace },
		{ "clock", take_clock }, { "env", take_environment },
	};

	for (size_t i = 0; i < ARRAY_SIZE(blocks); i++) {
		if (tokens_accept(&parser->tokens, blocks[i].keyword)) {
			tokens_expect(&parser->tokens, "{");
			blocks[i].take(parser);
			return;
		}
	}
	if (token_is(parser->tokens.next, "typealias") || token_is(parser->tokens.next, "struct"))
		tsdl_take_alias(parser);
	else
		tokens_object(&parser->tokens);
}

void tsdl_parse(struct trace_class *trace, const char *text)
{
	struct tsdl_parser parser = { .trace = trace };

	tokens_begin(&parser.tokens, trace, text);
	while (parser.tokens.next.kind != TOKEN_END && !trace->verdict) {
		take_declaration(&parser);
		tokens_expect(&parser.tokens, ";");
	}
	vector_deinit(&parser.aliases);
	hash_map_deinit(&parser.aliases_by_name);
}
