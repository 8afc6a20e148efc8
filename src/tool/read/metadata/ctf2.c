/* SPDX-License-Identifier: MIT */
#include "tool/read/metadata/ctf2.h"

#include <json-c/json.h>
#include <string.h>

#include "tool/base/util/memory.h"
#include "tool/base/util/strings.h"
#include "tool/read/files/metadata_text.h"

/* NOLINTBEGIN(misc-no-recursion): the depth is checked. */

enum {
	/* A member of a structure is three levels down, and its ranges some more. */
	MAX_JSON_DEPTH = 3 * MAX_NESTING + 8,
	/* json-c takes up to three hundred times a text's size. */
	MAX_FRAGMENT_MEBIBYTES = 2,
};

static struct field_class *read_field(struct trace_class *trace, json_object *json, unsigned depth);

static void object_to(struct trace_class *trace, const char *property)
{
	trace_class_object(trace, METADATA_FOREIGN, "an unusual or missing '%.40s'", property);
}

/* NULL if it is absent. */
static json_object *property(struct trace_class *trace, json_object *json, const char *name,
			     json_type type)
{
	json_object *value = NULL;

	if (!json_object_object_get_ex(json, name, &value) || json_object_is_type(value, type))
		return value;
	object_to(trace, name);
	return NULL;
}

static const char *text_of(struct trace_class *trace, json_object *json, const char *name)
{
	return string_pool_intern(
		&trace->strings,
		json_object_get_string(property(trace, json, name, json_type_string)) ?: "");
}

static uint64_t extended(json_object *number)
{
	int64_t value = json_object_get_int64(number);

	return value < 0 ? (uint64_t) value : json_object_get_uint64(number);
}

static uint64_t number_of(struct trace_class *trace, json_object *json, const char *name,
			  uint64_t fallback)
{
	json_object *value = property(trace, json, name, json_type_int);

	return value ? extended(value) : fallback;
}

static unsigned small_number_of(struct trace_class *trace, json_object *json, const char *name)
{
	uint64_t number = number_of(trace, json, name, 1);

	return number < UINT16_MAX ? number : UINT16_MAX;
}

static size_t count_of(json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

/* Its index among the names, or 0. */
static unsigned find_name(const char *const *names, size_t count, const char *name)
{
	while (--count && !(name && !strcmp(names[count], name)))
		continue;
	return count;
}

static struct value_range **add_ranges(struct trace_class *trace, struct value_range **end,
				       json_object *pairs, struct value_range model)
{
	for (size_t i = 0; i < count_of(pairs) && !trace->verdict; i++, end = &(*end)->next) {
		json_object *pair = json_object_array_get_idx(pairs, i);

		*end = trace_class_allocate(trace, sizeof(**end));
		**end = model;
		if (count_of(pair) != 2) {
			object_to(trace, "range");
			continue;
		}
		(*end)->low = extended(json_object_array_get_idx(pair, 0));
		(*end)->high = extended(json_object_array_get_idx(pair, 1));
	}
	return end;
}

static void read_meaning(struct trace_class *trace, json_object *json, struct field_class *field)
{
	static const char *const names[] = {
		[MEANS_MAGIC] = "packet-magic-number",
		[MEANS_STREAM_CLASS] = "data-stream-class-id",
		[MEANS_STREAM] = "data-stream-id",
		[MEANS_CLOCK] = "default-clock-timestamp",
		[MEANS_CONTENT_BITS] = "packet-content-length",
		[MEANS_PACKET_BITS] = "packet-total-length",
		[MEANS_SEQUENCE] = "packet-sequence-number",
		[MEANS_DISCARDED] = "discarded-event-record-counter-snapshot",
		[MEANS_EVENT_CLASS] = "event-record-class-id",
	};
	json_object *roles = property(trace, json, "roles", json_type_array);

	if (count_of(roles) > 1)
		object_to(trace, "roles");
	else if (count_of(roles))
		field->meaning =
			find_name(names, ARRAY_SIZE(names),
				  json_object_get_string(json_object_array_get_idx(roles, 0)));
}

static struct field_class *read_number(struct trace_class *trace, json_object *json,
				       enum field_type type, bool is_signed)
{
	static const char *const orders[] = { "", "little-endian", "big-endian" };
	struct field_class *field = trace_class_add_field(trace, type);
	json_object *mappings = property(trace, json, "mappings", json_type_object);
	struct value_range **end = &field->ranges;

	field->is_signed = is_signed;
	field->bits = small_number_of(trace, json, "length");
	field->alignment = small_number_of(trace, json, "alignment");
	field->is_hexadecimal = number_of(trace, json, "preferred-display-base", 10) == 16;
	field->order = find_name(orders, ARRAY_SIZE(orders), text_of(trace, json, "byte-order"));
	if (*text_of(trace, json, "bit-order"))
		object_to(trace, "bit-order");
	read_meaning(trace, json, field);
	if (mappings) {
		json_object_object_foreach(mappings, label, pairs) end =
			add_ranges(trace, end, pairs,
				   (struct value_range){
					   .label = string_pool_intern(&trace->strings, label) });
	}
	return field;
}

static void read_path(struct trace_class *trace, json_object *json, const char *name,
		      struct field_class *field)
{
	static const char *const origins[SCOPE_LIMIT] = {
		[SCOPE_PACKET_HEADER] = "packet-header",
		[SCOPE_PACKET_CONTEXT] = "packet-context",
		[SCOPE_EVENT_HEADER] = "event-record-header",
		[SCOPE_EVENT_CONTEXT] = "event-record-common-context",
		[SCOPE_PAYLOAD] = "event-record-payload",
	};
	json_object *location = property(trace, json, name, json_type_object);
	json_object *names = property(trace, location, "path", json_type_array);
	struct path_step **end = &field->path;

	field->origin = find_name(origins, SCOPE_LIMIT, text_of(trace, location, "origin"));
	if (!field->origin || !count_of(names))
		object_to(trace, name);
	for (size_t i = 0; i < count_of(names) && !trace->verdict; i++, end = &(*end)->next) {
		*end = trace_class_allocate(trace, sizeof(**end));
		(*end)->name = string_pool_intern(
			&trace->strings,
			json_object_get_string(json_object_array_get_idx(names, i)) ?: "");
	}
}

/* The type is "static-length-" or "dynamic-length-", and then what it is made of. */
static struct field_class *read_array(struct trace_class *trace, json_object *json,
				      const char *type, unsigned depth)
{
	struct field_class *field = trace_class_add_field(trace, FIELD_ARRAY), *element;
	const char *kind = strrchr(type, '-') + 1;

	if (*type == 'd')
		read_path(trace, json, "length-field-location", field);
	else
		field->length = number_of(trace, json, "length", 0);
	field->alignment = small_number_of(trace, json, "minimum-alignment");
	if (!strcmp(kind, "array")) {
		field->children = read_field(
			trace, property(trace, json, "element-field-class", json_type_object),
			depth + 1);
		return field;
	}
	element = field->children = trace_class_add_field(trace, FIELD_INTEGER);
	element->bits = element->alignment = 8;
	element->order = ORDER_LITTLE;
	element->is_character = !strcmp(kind, "string");
	element->is_hexadecimal = !strcmp(kind, "blob");
	if (!element->is_character && !element->is_hexadecimal)
		object_to(trace, type);
	return field;
}

static struct field_class *read_members(struct trace_class *trace, json_object *json,
					enum field_type type, unsigned depth)
{
	struct field_class *field = trace_class_add_field(trace, type), **end = &field->children;
	json_object *members = property(
		trace, json, type == FIELD_VARIANT ? "options" : "member-classes", json_type_array);
	struct value_range **ranges_end = &field->ranges;

	if (type == FIELD_VARIANT)
		read_path(trace, json, "selector-field-location", field);
	else
		field->alignment = small_number_of(trace, json, "minimum-alignment");
	for (size_t i = 0; i < count_of(members) && trace_class_may_have_members(trace, i + 1);
	     i++, end = &(*end)->next) {
		json_object *member = json_object_array_get_idx(members, i);

		*end = read_field(trace, property(trace, member, "field-class", json_type_object),
				  depth + 1);
		(*end)->name = text_of(trace, member, "name");
		if (type == FIELD_VARIANT)
			ranges_end = add_ranges(
				trace, ranges_end,
				property(trace, member, "selector-field-ranges", json_type_array),
				(struct value_range){ .option = *end });
	}
	return field;
}

static struct field_class *read_field(struct trace_class *trace, json_object *json, unsigned depth)
{
	const char *type = text_of(trace, json, "type");
	const char *encoding = text_of(trace, json, "encoding");

	if (*encoding && strcmp(encoding, "utf-8") != 0)
		object_to(trace, "encoding");
	if (!trace_class_may_nest(trace, depth))
		return trace_class_add_field(trace, FIELD_STRUCTURE);
	if (!strcmp(type, "fixed-length-unsigned-integer"))
		return read_number(trace, json, FIELD_INTEGER, false);
	if (!strcmp(type, "fixed-length-signed-integer"))
		return read_number(trace, json, FIELD_INTEGER, true);
	if (!strcmp(type, "fixed-length-floating-point-number"))
		return read_number(trace, json, FIELD_REAL, false);
	if (!strcmp(type, "structure"))
		return read_members(trace, json, FIELD_STRUCTURE, depth);
	if (!strcmp(type, "variant"))
		return read_members(trace, json, FIELD_VARIANT, depth);
	if (string_starts_with(type, "static-length-") ||
	    string_starts_with(type, "dynamic-length-"))
		return read_array(trace, json, type, depth);
	if (strcmp(type, "null-terminated-string") != 0)
		trace_class_object(trace, METADATA_FOREIGN, "a field of the type '%.40s'", type);
	return trace_class_add_field(trace, FIELD_STRING);
}

/* NOLINTEND(misc-no-recursion) */

static struct field_class *read_scope(struct trace_class *trace, json_object *json,
				      const char *name)
{
	json_object *scope = property(trace, json, name, json_type_object);

	return scope ? read_field(trace, scope, 0) : NULL;
}

static void read_preamble(struct trace_class *trace, json_object *json)
{
	json_object *uuid = property(trace, json, "uuid", json_type_array);

	if (uuid)
		trace->uuid = string_pool_intern(&trace->strings, json_object_to_json_string(uuid));
	if (number_of(trace, json, "version", 0) != 2)
		object_to(trace, "version");
	if (property(trace, json, "extensions", json_type_object))
		object_to(trace, "extensions");
}

static void read_trace(struct trace_class *trace, json_object *json)
{
	json_object *environment = property(trace, json, "environment", json_type_object);

	trace->packet_header = read_scope(trace, json, "packet-header-field-class");
	if (!environment)
		return;
	json_object_object_foreach(environment, name, value) trace_class_set_environment(
		trace, name,
		json_object_is_type(value, json_type_int) ? NULL : json_object_get_string(value),
		json_object_get_int64(value));
}

static void read_clock(struct trace_class *trace, json_object *json)
{
	struct clock_class *clock = trace_class_allocate(trace, sizeof(*clock));
	json_object *offset = property(trace, json, "offset-from-origin", json_type_object);

	clock->name = text_of(trace, json, "id");
	clock->frequency = number_of(trace, json, "frequency", 0);
	clock->offset_seconds = number_of(trace, offset, "seconds", 0);
	clock->offset_cycles = number_of(trace, offset, "cycles", 0);
	vector_push(&trace->clocks, clock);
}

static void read_stream(struct trace_class *trace, json_object *json)
{
	struct stream_class *stream = trace_class_allocate(trace, sizeof(*stream));

	stream->id = number_of(trace, json, "id", 0);
	stream->clock_name = text_of(trace, json, "default-clock-class-id");
	stream->packet_context = read_scope(trace, json, "packet-context-field-class");
	stream->event_header = read_scope(trace, json, "event-record-header-field-class");
	stream->event_context = read_scope(trace, json, "event-record-common-context-field-class");
	trace_class_add_stream(trace, stream);
}

static void read_event(struct trace_class *trace, json_object *json)
{
	struct event_class *event = trace_class_allocate(trace, sizeof(*event));

	event->id = number_of(trace, json, "id", 0);
	event->stream_id = number_of(trace, json, "data-stream-class-id", 0);
	event->name = *text_of(trace, json, "name") ? text_of(trace, json, "name") : NULL;
	event->payload = read_scope(trace, json, "payload-field-class");
	if (read_scope(trace, json, "specific-context-field-class"))
		object_to(trace, "specific-context-field-class");
	vector_push(&trace->events, event);
}

static void read_fragment(struct trace_class *trace, json_object *json)
{
	const char *type = text_of(trace, json, "type");

	if (!strcmp(type, "event-record-class"))
		read_event(trace, json);
	else if (!strcmp(type, "data-stream-class"))
		read_stream(trace, json);
	else if (!strcmp(type, "clock-class"))
		read_clock(trace, json);
	else if (!strcmp(type, "trace-class"))
		read_trace(trace, json);
	else if (!strcmp(type, "preamble"))
		read_preamble(trace, json);
	else
		trace_class_object(trace, METADATA_FOREIGN, "a fragment of the type '%.40s'", type);
}

static void parse_fragment(struct trace_class *trace, json_tokener *tokener, const char *text,
			   size_t length)
{
	json_object *json;

	if (length > MAX_FRAGMENT_MEBIBYTES << 20) {
		trace_class_object(trace, METADATA_TOO_LARGE, "a fragment of more than %d MiB",
				   MAX_FRAGMENT_MEBIBYTES);
		return;
	}
	json_tokener_reset(tokener);
	json = json_tokener_parse_ex(tokener, text, length);
	if (json)
		read_fragment(trace, json);
	else if (json_tokener_get_error(tokener) == json_tokener_error_depth)
		trace_class_may_nest(trace, MAX_NESTING + 1);
	else
		trace_class_object(trace, METADATA_FOREIGN, "a fragment that is not JSON");
	json_object_put(json);
}

void ctf2_parse(struct trace_class *trace, const char *text)
{
	json_tokener *tokener = json_tokener_new_ex(MAX_JSON_DEPTH);

	if (!tokener)
		out_of_memory();
	for (const char *end; *text && !trace->verdict; text = end) {
		end = strchrnul(++text, RECORD_SEPARATOR);
		if (text + strspn(text, " \t\r\n") < end)
			parse_fragment(trace, tokener, text, end - text);
	}
	json_tokener_free(tokener);
}
