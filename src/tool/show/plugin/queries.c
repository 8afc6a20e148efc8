/* SPDX-License-Identifier: MIT */
#include "tool/show/plugin/queries.h"

#include <string.h>

#include "protocol/events/packed_sources.h"
#include "tool/read/files/directories.h"
#include "tool/read/metadata/metadata.h"
#include "tool/read/trace/reader.h"
#include "tool/show/formats/escape.h"
#include "tool/show/plugin/field_classes.h"
#include "tool/show/plugin/parameters.h"

/* babeltrace2 takes the source with the highest weight, and source.ctf.fs answers 0.75. */
#define WEIGHT_OF_PACKED_TRACE 0.9

/* An ordinary trace that was sent to a relay has the gap event too. */
static bool is_sign_of_packing(const char *event)
{
	return string_starts_with(event, PACKED_SOURCE_PROVIDER ":") ||
	       (string_starts_with(event, PACKED_PROVIDER ":") &&
		strcmp(event, PACKED_PROVIDER ":gap") != 0);
}

static bool declares_packed_events(const char *metadata_path)
{
	struct metadata_text metadata = metadata_text_read(metadata_path);
	bool declares = false;

	/* Most traces are not ours, and this search spares them the parser. */
	if (strstr(metadata.text, PACKED_PROVIDER) ||
	    strstr(metadata.text, PACKED_SOURCE_PROVIDER)) {
		struct trace_class *class = metadata_parse(&metadata);

		vector_for_each(event, &class->events)
			declares |= (*event)->name && is_sign_of_packing((*event)->name);
		trace_class_destroy(class);
	}
	free(metadata.text);
	return declares;
}

static const char *text_entry(const bt_value *map, const char *name)
{
	const bt_value *value =
		bt_value_is_map(map) ? bt_value_map_borrow_entry_value_const(map, name) : NULL;

	return value && bt_value_is_string(value) ? bt_value_string_get(value) : "";
}

/*
 * babeltrace2 asks about each directory from the top down, and does not enter one that a source has
 * claimed. So claiming a trace's top gives us all of its directories as one input, and declining a
 * directory of several traces lets babeltrace2 ask about each of them.
 */
static bt_value *support_info(bt_self_component_class *class, const bt_value *values)
{
	bool is_packed =
		is_class_for_packed_traces(bt_self_component_class_as_component_class(class)) &&
		!strcmp(text_entry(values, "type"), "directory") &&
		trace_has_metadata(text_entry(values, "input"), declares_packed_events);

	return bt_value_real_create_init(is_packed ? WEIGHT_OF_PACKED_TRACE : 0);
}

/* The time from which no stream lacks events, or 0 while that time has not come. */
static bool note_overlap(void *begin, const struct event *event)
{
	int64_t *time = begin;

	*time = event->precedes_overlap ? 0 : *time ?: event->time;
	return true;
}

static void add_trace_info(bt_value *infos, size_t input, int64_t begin, int64_t end)
{
	char *port = parameters_port_name(input);
	bt_value *trace, *streams, *stream, *range;

	MADE(!bt_value_array_append_empty_map_element(infos, &trace));
	MADE(!bt_value_map_insert_empty_array_entry(trace, "stream-infos", &streams));
	MADE(!bt_value_array_append_empty_map_element(streams, &stream));
	MADE(!bt_value_map_insert_string_entry(stream, "port-name", port));
	MADE(!bt_value_map_insert_empty_map_entry(stream, "range-ns", &range));
	MADE(!bt_value_map_insert_signed_integer_entry(range, "begin", begin));
	MADE(!bt_value_map_insert_signed_integer_entry(range, "end", end));
	free(port);
}

/*
 * This query serves --stream-intersection. An input's streams become one, so the range that we give
 * for it is the intersection already. Returns NULL, or a message for the caller to free.
 */
static char *list_trace_infos(const struct parameters *parameters, bt_value *infos)
{
	char *error = NULL;

	for (size_t i = 0; i < parameters->inputs.count && !error; i++) {
		struct stack_table stacks;
		struct trace_info trace = { .path = parameters->inputs.items[i],
					    .stacks = &stacks };
		int64_t begin = 0;

		stack_table_init(&stacks, NULL);
		error = trace_read(
			&trace, &(struct event_listener){ .event = note_overlap, .data = &begin });
		add_trace_info(infos, i, (begin ?: trace.last_time) + parameters->clock_offset,
			       trace.last_time + parameters->clock_offset);
		trace_info_deinit(&trace);
		stack_table_deinit(&stacks);
	}
	return error;
}

/* Returns NULL after it has told babeltrace2 why. */
static bt_value *trace_infos(bt_self_component_class *class, const bt_value *values)
{
	struct parameters parameters;
	bt_value *infos;
	char *error, *text;

	if (!parameters_init(&parameters, values)) {
		BT_CURRENT_THREAD_ERROR_APPEND_CAUSE_FROM_COMPONENT_CLASS(class, PARAMETERS_ERROR);
		return NULL;
	}
	infos = MADE(bt_value_array_create());
	error = list_trace_infos(&parameters, infos);
	parameters_deinit(&parameters);
	if (!error)
		return infos;
	bt_value_put_ref(infos);
	text = plain_text(error);
	BT_CURRENT_THREAD_ERROR_APPEND_CAUSE_FROM_COMPONENT_CLASS(class, "%s", text);
	free(text);
	free(error);
	return NULL;
}

bt_component_class_query_method_status queries_answer(bt_self_component_class_source *class,
						      bt_private_query_executor *executor,
						      const char *object, const bt_value *values,
						      void *unused, const bt_value **ret)
{
	bt_self_component_class *self =
		bt_self_component_class_source_as_self_component_class(class);

	(void) executor, (void) unused;
	if (!strcmp(object, "babeltrace.support-info"))
		*ret = support_info(self, values);
	else if (!strcmp(object, "babeltrace.trace-infos"))
		*ret = trace_infos(self, values);
	else
		return BT_COMPONENT_CLASS_QUERY_METHOD_STATUS_UNKNOWN_OBJECT;
	return *ret ? BT_COMPONENT_CLASS_QUERY_METHOD_STATUS_OK
		    : BT_COMPONENT_CLASS_QUERY_METHOD_STATUS_ERROR;
}
