/*
 * Usage: tally TRACE...
 *
 * Reads every event and prints each distinct one once, so that tests can check millions. A line
 * has tab-separated KEY=VALUE pairs. Ids are resolved in time order. A stack that matches the
 * oracle's digest is printed as "agreed". The last line has the totals.
 */
#include <babeltrace2/babeltrace.h>
#include <inttypes.h>
#include <uthash.h>

#include "common.h"
#include "digest.h"
#include "stack_ids.h"

#define OURS "_app_callstack_"

struct row {
	unsigned long count;
	UT_hash_handle hh;
	char text[];
};

static struct row *rows;
static char line[1024 * KIB];
static size_t line_length;
static unsigned long discarded, definitions;

static void add_pair(const char *key, const char *value)
{
	char *end = line + line_length;

	REQUIRE(line_length + strlen(key) + strlen(value) + 3 < sizeof(line));
	end = stpcpy(stpcpy(stpcpy(stpcpy(end, "\t"), key), "="), value);
	line_length = end - line;
}

/* CTF 2 keeps the name "$app.a:b", which CTF 1.8 spells "_app_a_b". */
static const char *member_name(const bt_field *structure, uint64_t index, char plain[256])
{
	const bt_field_class *layout = bt_field_borrow_class_const(structure);
	const char *name = bt_field_class_structure_member_get_name(
		bt_field_class_structure_borrow_member_by_index_const(layout, index));

	if (*name != '$')
		return name;
	*stpncpy(plain, name, 255) = '\0';
	for (char *at = plain; (at = strpbrk(at, "$.:"));)
		*at = '_';
	return plain;
}

static uint64_t member_count(const bt_field *structure)
{
	return structure ? bt_field_class_structure_get_member_count(
				   bt_field_borrow_class_const(structure))
			 : 0;
}

static const bt_field *member(const bt_field *structure, const char *name)
{
	const bt_field *field =
		structure ? bt_field_structure_borrow_member_field_by_name_const(structure, name)
			  : NULL;
	char kept[256] = "$app.";

	if (!field && structure && strncmp(name, "_app_", 5) == 0) {
		stpncpy(kept + 5, name + 5, sizeof(kept) - 6);
		*strchr(kept, '_') = ':';
		field = bt_field_structure_borrow_member_field_by_name_const(structure, kept);
	}
	if (field &&
	    bt_field_class_type_is(bt_field_get_class_type(field), BT_FIELD_CLASS_TYPE_VARIANT))
		return bt_field_variant_borrow_selected_option_field_const(field);
	return field;
}

static bool has_type(const bt_field *field, bt_field_class_type type)
{
	return field && bt_field_get_class_type(field) == type;
}

static const char *text_of(const bt_field *field)
{
	return has_type(field, BT_FIELD_CLASS_TYPE_STRING) ? bt_field_string_get_value(field)
							   : NULL;
}

static void add_member(const bt_field *structure, const char *name)
{
	const bt_field *field = member(structure, name);
	char number[32];

	if (text_of(field)) {
		add_pair(name, text_of(field));
	} else if (has_type(field, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)) {
		snprintf(number, sizeof(number), "%" PRId64,
			 bt_field_integer_signed_get_value(field));
		add_pair(name, number);
	}
}

static void add_stack(const char *name, const bt_field *field, const char *digest)
{
	const char *stack = text_of(field);

	if (has_type(field, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER)) {
		stack = stack_of_id(bt_field_integer_unsigned_get_value(field));
	} else if (!stack) {
		return;
	} else if (*stack == '#') {
		definitions += strchr(stack, ' ') != NULL;
		stack = stack_of_id_text(stack);
	}
	if (!stack) {
		add_pair(name, "unknown");
		return;
	}
	size_t length = strlen(stack);

	while (length && stack[length - 1] == ' ')
		length--;
	if (digest && strtoull(digest, NULL, 16) == digest_add(DIGEST_START, stack, length))
		stack = "agreed";
	add_pair(name, stack);
}

static void count_line(void)
{
	struct row *row;

	HASH_FIND(hh, rows, line, line_length, row);
	if (!row) {
		row = calloc(1, sizeof(*row) + line_length + 1);
		REQUIRE(row);
		memcpy(row->text, line, line_length);
		HASH_ADD_KEYPTR(hh, rows, row->text, line_length, row);
	}
	row->count++;
}

static void count_event(const bt_event *event)
{
	const bt_field *contexts = bt_event_borrow_common_context_field_const(event);
	const bt_field *payload = bt_event_borrow_payload_field_const(event);
	const char *digest = text_of(member(contexts, "_app_oracle_digest"));

	line_length = 0;
	add_pair("name", bt_event_class_get_name(bt_event_borrow_class_const(event)));
	add_member(contexts, "vpid");
	add_member(contexts, "_app_oracle_places");
	add_member(payload, "label");
	add_member(payload, "number");
	for (uint64_t i = 0; i < member_count(contexts); i++) {
		char plain[256];
		const char *name = member_name(contexts, i, plain);

		if (strncmp(name, OURS, strlen(OURS)) == 0 && !strstr(name, "_tag"))
			add_stack(name, member(contexts, name), digest);
	}
	count_line();
}

static bt_graph_simple_sink_component_consume_func_status consume(bt_message_iterator *input,
								  void *unused)
{
	bt_message_array_const messages;
	uint64_t count;
	bt_message_iterator_next_status status = bt_message_iterator_next(input, &messages, &count);

	if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END)
		return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END;
	if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK)
		return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_ERROR;
	for (uint64_t i = 0; i < count; i++) {
		bt_message_type type = bt_message_get_type(messages[i]);
		uint64_t lost;

		if (type == BT_MESSAGE_TYPE_EVENT)
			count_event(bt_message_event_borrow_event_const(messages[i]));
		else if (type == BT_MESSAGE_TYPE_DISCARDED_EVENTS &&
			 bt_message_discarded_events_get_count(messages[i], &lost))
			discarded += lost;
		bt_message_put_ref(messages[i]);
	}
	return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK;
}

static const bt_plugin *find_plugin(const char *name)
{
	const bt_plugin *plugin = NULL;

	REQUIRE(bt_plugin_find(name, false, false, true, true, false, &plugin) == 0);
	return plugin;
}

static void add_trace(bt_graph *graph, const bt_plugin *ctf, const char *path,
		      const bt_component_filter *muxer)
{
	bt_value *parameters = bt_value_map_create(), *inputs;
	const bt_component_source *source;

	bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
	bt_value_array_append_string_element(inputs, path);
	REQUIRE(bt_graph_add_source_component(
			graph, bt_plugin_borrow_source_component_class_by_name_const(ctf, "fs"),
			path, parameters, BT_LOGGING_LEVEL_ERROR, &source) == 0);
	for (uint64_t i = 0; i < bt_component_source_get_output_port_count(source); i++) {
		uint64_t free_port = bt_component_filter_get_input_port_count(muxer) - 1;

		REQUIRE(bt_graph_connect_ports(
				graph,
				bt_component_source_borrow_output_port_by_index_const(source, i),
				bt_component_filter_borrow_input_port_by_index_const(muxer,
										     free_port),
				NULL) == 0);
	}
	bt_value_put_ref(parameters);
}

int main(int argc, char **argv)
{
	const bt_plugin *ctf = find_plugin("ctf"), *utils = find_plugin("utils");
	bt_graph *graph = bt_graph_create(bt_get_maximal_mip_version());
	const bt_component_filter *muxer;
	const bt_component_sink *sink;

	REQUIRE(bt_graph_add_filter_component(
			graph,
			bt_plugin_borrow_filter_component_class_by_name_const(utils, "muxer"),
			"muxer", NULL, BT_LOGGING_LEVEL_ERROR, &muxer) == 0);
	for (int i = 1; i < argc; i++)
		add_trace(graph, ctf, argv[i], muxer);
	REQUIRE(bt_graph_add_simple_sink_component(graph, "tally", NULL, consume, NULL, NULL,
						   &sink) == 0);
	REQUIRE(bt_graph_connect_ports(
			graph, bt_component_filter_borrow_output_port_by_index_const(muxer, 0),
			bt_component_sink_borrow_input_port_by_index_const(sink, 0), NULL) == 0);
	REQUIRE(bt_graph_run(graph) == BT_GRAPH_RUN_STATUS_OK);

	for (const struct row *row = rows; row; row = row->hh.next)
		printf("count=%lu%s\n", row->count, row->text);
	printf("discarded=%lu\tdefinitions=%lu\n", discarded, definitions);
	return 0;
}
