/* SPDX-License-Identifier: MIT */
#include "tool/read/metadata/trace_class.h"

#include <string.h>

void trace_class_destroy(struct trace_class *trace)
{
	if (!trace)
		return;
	vector_for_each(stream, &trace->streams)
		vector_deinit(&(*stream)->events);
	vector_for_each(part, &trace->parts)
		free(*part);
	vector_deinit(&trace->parts);
	vector_deinit(&trace->environment);
	vector_deinit(&trace->clocks);
	vector_deinit(&trace->streams);
	vector_deinit(&trace->events);
	hash_map_deinit(&trace->streams_by_id);
	string_pool_deinit(&trace->strings);
	free(trace->objection);
	free(trace);
}

void trace_class_object(struct trace_class *trace, enum metadata_verdict verdict,
			const char *format, ...)
{
	va_list arguments;

	if (trace->verdict)
		return;
	trace->verdict = verdict;
	va_start(arguments, format);
	trace->objection = xvformat(format, arguments);
	va_end(arguments);
}

void *trace_class_allocate(struct trace_class *trace, size_t size)
{
	void *part = xcalloc(1, size);

	vector_push(&trace->parts, part);
	if (trace->parts.count > MAX_PARTS)
		trace_class_object(trace, METADATA_TOO_LARGE, "more than %d fields and labels",
				   MAX_PARTS);
	return part;
}

struct field_class *trace_class_add_field(struct trace_class *trace, enum field_type type)
{
	struct field_class *field = trace_class_allocate(trace, sizeof(*field));

	field->type = type;
	field->name = string_pool_intern(&trace->strings, "");
	field->alignment = type == FIELD_STRING ? 8 : 1;
	return field;
}

void trace_class_add_stream(struct trace_class *trace, struct stream_class *stream)
{
	uint32_t *number = hash_map_slot(&trace->streams_by_id, stream->id);

	if (*number)
		trace_class_object(trace, METADATA_FOREIGN, "two streams with one id");
	vector_push(&trace->streams, stream);
	*number = trace->streams.count;
}

bool trace_class_may_nest(struct trace_class *trace, unsigned depth)
{
	if (depth > MAX_NESTING)
		trace_class_object(trace, METADATA_TOO_LARGE, "fields nested more than %d deep",
				   MAX_NESTING);
	return !trace->verdict;
}

bool trace_class_may_have_members(struct trace_class *trace, size_t count)
{
	if (count > MAX_MEMBERS)
		trace_class_object(trace, METADATA_TOO_LARGE, "a field with more than %d members",
				   MAX_MEMBERS);
	return !trace->verdict;
}

void trace_class_set_environment(struct trace_class *trace, const char *name, const char *text,
				 int64_t number)
{
	text = text ? string_pool_intern(&trace->strings, text) : NULL;
	vector_push(&trace->environment,
		    (struct environment_entry){ string_pool_intern(&trace->strings, name), text,
						number });
	if (!strcmp(name, "hostname"))
		trace->host = text;
	else if (!strcmp(name, "procname"))
		trace->procname = text;
	else if (!strcmp(name, "domain"))
		trace->domain = text;
	else if (!strcmp(name, "vpid") && !text)
		trace->pid = number;
}
