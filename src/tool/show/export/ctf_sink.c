/* SPDX-License-Identifier: MIT */
#include "tool/show/export/ctf_sink.h"

#include "tool/read/ctf/library_reader.h"
#include "tool/show/plugin/field_classes.h"

static struct ctf_sink *sink_of(bt_self_message_iterator *iterator)
{
	return bt_self_component_get_data(bt_self_message_iterator_borrow_component(iterator));
}

static bt_message_iterator_class_next_method_status give_queued(bt_self_message_iterator *iterator,
								bt_message_array_const messages,
								uint64_t capacity, uint64_t *count)
{
	struct ctf_sink *sink = sink_of(iterator);

	for (*count = 0; *count < capacity && sink->taken < sink->queued;)
		messages[(*count)++] = sink->queue[sink->taken++];
	if (*count)
		return BT_MESSAGE_ITERATOR_CLASS_NEXT_METHOD_STATUS_OK;
	return sink->is_ending ? BT_MESSAGE_ITERATOR_CLASS_NEXT_METHOD_STATUS_END
			       : BT_MESSAGE_ITERATOR_CLASS_NEXT_METHOD_STATUS_AGAIN;
}

static bt_message_iterator_class_initialize_method_status
note_iterator(bt_self_message_iterator *iterator,
	      bt_self_message_iterator_configuration *configuration,
	      bt_self_component_port_output *port)
{
	(void) configuration, (void) port;
	sink_of(iterator)->iterator = iterator;
	return BT_MESSAGE_ITERATOR_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static bt_component_class_initialize_method_status
add_port(bt_self_component_source *source, bt_self_component_source_configuration *configuration,
	 const bt_value *parameters, void *sink)
{
	(void) configuration, (void) parameters;
	bt_self_component_set_data(bt_self_component_source_as_self_component(source), sink);
	MADE(!bt_self_component_source_add_output_port(source, "out", NULL, NULL));
	return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static const bt_port_output *add_source(struct ctf_sink *sink)
{
	bt_message_iterator_class *iterator = MADE(bt_message_iterator_class_create(give_queued));
	bt_component_class_source *class;
	const bt_component_source *source;

	bt_message_iterator_class_set_initialize_method(iterator, note_iterator);
	class = MADE(bt_component_class_source_create("export", iterator));
	bt_component_class_source_set_initialize_method(class, add_port);
	MADE(!bt_graph_add_source_component_with_initialize_method_data(
		sink->graph, class, "source", NULL, sink, BT_LOGGING_LEVEL_NONE, &source));
	bt_component_class_source_put_ref(class);
	bt_message_iterator_class_put_ref(iterator);
	return bt_component_source_borrow_output_port_by_index_const(source, 0);
}

/* The library's messages do not say why a write failed, so ours names the likely cause. */
static void note_failure(struct ctf_sink *sink)
{
	bt_current_thread_clear_error();
	sink->failure = xstrdup(
		"libbabeltrace2 could not write the trace. Check that the disk has room, or export less with --begin and --end.");
}

static void run_graph(struct ctf_sink *sink)
{
	if (!sink->failure && bt_graph_run(sink->graph) < 0)
		note_failure(sink);
	while (sink->taken < sink->queued)
		bt_message_put_ref(sink->queue[sink->taken++]);
	sink->queued = sink->taken = 0;
}

static void add_writer(struct ctf_sink *sink, const bt_component_class_sink *class,
		       const char *directory)
{
	bt_value *parameters = MADE(bt_value_map_create());
	const bt_component_sink *writer;

	MADE(!bt_value_map_insert_string_entry(parameters, "path", directory));
	MADE(!bt_value_map_insert_bool_entry(parameters, "assume-single-trace", BT_TRUE));
	MADE(!bt_value_map_insert_bool_entry(parameters, "quiet", BT_TRUE));
	if (bt_graph_add_sink_component(sink->graph, class, "writer", parameters,
					BT_LOGGING_LEVEL_NONE, &writer) ||
	    bt_graph_connect_ports(sink->graph, add_source(sink),
				   bt_component_sink_borrow_input_port_by_index_const(writer, 0),
				   NULL))
		note_failure(sink);
	bt_value_put_ref(parameters);
}

bool ctf_sink_open(struct ctf_sink *sink, const char *directory)
{
	const bt_plugin *plugin = library_ctf_plugin();

	/* With message protocol 0, every version of the library writes CTF 1.8. */
	*sink = (struct ctf_sink){ .graph = MADE(bt_graph_create(0)) };
	if (plugin)
		add_writer(sink, bt_plugin_borrow_sink_component_class_by_name_const(plugin, "fs"),
			   directory);
	else
		sink->failure = xstrdup(MISSING_CTF_PLUGIN);
	/* The first run creates the iterator. */
	run_graph(sink);
	if (!sink->failure) {
		bt_trace_class *class = MADE(bt_trace_class_create(
			bt_self_message_iterator_borrow_component(sink->iterator)));

		sink->trace = MADE(bt_trace_create(class));
		bt_trace_class_put_ref(class);
	}
	return !sink->failure;
}

void ctf_sink_add(struct ctf_sink *sink, const bt_message *message)
{
	sink->queue[sink->queued++] = MADE(message);
	if (sink->queued == CTF_SINK_QUEUE)
		run_graph(sink);
}

char *ctf_sink_close(struct ctf_sink *sink)
{
	/* After it has failed to grow a file, sink.ctf.fs 2.0 crashes if it is destroyed. */
	static const void *volatile abandoned[2];

	sink->is_ending = true;
	run_graph(sink);
	if (sink->failure) {
		abandoned[0] = sink->trace;
		abandoned[1] = sink->graph;
		(void) abandoned;
	} else {
		bt_trace_put_ref(sink->trace);
		bt_graph_put_ref(sink->graph);
	}
	return sink->failure;
}
