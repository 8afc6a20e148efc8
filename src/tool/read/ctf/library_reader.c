/* SPDX-License-Identifier: MIT */
#include "tool/read/ctf/library_reader.h"

#include <string.h>
#include <sys/resource.h>

#include "tool/read/ctf/library_versions.h"
#include "tool/read/ctf/merge.h"
#include "tool/read/ctf/repair.h"

struct library_trace {
	const struct trace_group *group;
	string_list copies; /* of its directories, if it had to be repaired */
	bool is_repaired, is_unreadable;
};

struct library_reader {
	const bt_component_class_source *ctf;
	VECTOR(struct library_trace) traces;
	bt_graph *graph;
	merge_inputs inputs;
	string_list damaged_files;
	char *first_cause;
};

static void keep_cause(struct library_reader *reader)
{
	const bt_error *error = bt_current_thread_take_error();

	if (!error)
		return;
	if (!reader->first_cause && bt_error_get_cause_count(error))
		reader->first_cause = xstrdup(
			bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0)));
	bt_error_release(error);
}

/* A port's name ends in "| STREAM CLASS | STREAM". */
static struct merge_input describe_port(const struct trace_group *group, const bt_port_output *port)
{
	const char *name = bt_port_get_name(bt_port_output_as_port_const(port));
	const char *last_bar = strrchr(name, '|');
	const char *bar = last_bar ? memrchr(name, '|', last_bar - name) : NULL;
	struct merge_input input = { port, name, UINT64_MAX, group->overlap_cycles };

	if (bar)
		input.stream =
			hash_pair_key(strtoul(bar + 1, NULL, 10), strtoul(last_bar + 1, NULL, 10));
	vector_for_each(directory, &group->directories) {
		vector_for_each(file, &(*directory)->files) {
			if (file->scan.is_stream && file->scan.first.stream == input.stream)
				input.file = file->path;
		}
	}
	return input;
}

static int compare_inputs(const void *left, const void *right)
{
	const struct merge_input *a = left, *b = right;

	return (a->stream > b->stream) - (a->stream < b->stream);
}

static bool add_trace(struct library_reader *reader, const struct library_trace *trace)
{
	bt_value *parameters = bt_value_map_create(), *paths = NULL;
	const struct trace_group *group = trace->group;
	const bt_component_source *component;
	uint64_t count;
	bool is_added;

	bt_value_map_insert_empty_array_entry(parameters, "inputs", &paths);
	for (size_t i = 0; i < group->directories.count; i++)
		bt_value_array_append_string_element(
			paths, i < trace->copies.count ? trace->copies.items[i]
						       : group->directories.items[i]->path);
	is_added = !bt_graph_add_source_component(reader->graph, reader->ctf,
						  group->directories.items[0]->path, parameters,
						  BT_LOGGING_LEVEL_NONE, &component);
	keep_cause(reader);
	bt_value_put_ref(parameters);
	count = is_added ? bt_component_source_get_output_port_count(component) : 0;
	for (uint64_t i = 0; i < count; i++)
		vector_push(
			&reader->inputs,
			describe_port(group, bt_component_source_borrow_output_port_by_index_const(
						     component, i)));
	if (count)
		qsort(reader->inputs.items + reader->inputs.count - count, count,
		      sizeof(*reader->inputs.items), compare_inputs);
	return is_added;
}

static void repair(struct library_reader *reader, struct library_trace *trace)
{
	trace->is_unreadable = trace->is_repaired ||
			       !repair_copy(trace->group, &trace->copies, &reader->damaged_files);
	trace->is_repaired = true;
}

/* A failure spoils the graph, so this repairs or gives up one trace, and must be called again. */
static bool try_graph(struct library_reader *reader)
{
	bt_graph_put_ref(reader->graph);
	reader->graph = bt_graph_create(MESSAGE_PROTOCOL);
	reader->inputs.count = 0;
	vector_for_each(trace, &reader->traces) {
		if (!trace->is_unreadable && !add_trace(reader, trace)) {
			repair(reader, trace);
			return false;
		}
	}
	return true;
}

static bool read_traces(struct library_reader *reader, const struct source_listener *listener,
			struct trace_health *health)
{
	unsigned unreadable = 0;
	uint64_t packets = 0;

	vector_for_each(trace, &reader->traces) {
		if (repair_is_needed(trace->group))
			repair(reader, trace);
		vector_for_each(directory, &trace->group->directories) {
			vector_for_each(file, &(*directory)->files)
				packets += file->scan.count;
		}
	}
	while (!try_graph(reader))
		continue;
	vector_for_each(trace, &reader->traces)
		unreadable += trace->is_unreadable;
	if (unreadable == reader->traces.count)
		return false;
	if (reader->inputs.count && !merge_run(reader->graph, &reader->inputs, packets, listener,
					       health, &reader->damaged_files)) {
		keep_cause(reader);
		return false;
	}
	health->damaged_files += unreadable + reader->damaged_files.count;
	return true;
}

/* Every stream is open at once, and per-process buffers make thousands. */
static struct rlimit raise_file_limit(void)
{
	struct rlimit old = { 0 };

	getrlimit(RLIMIT_NOFILE, &old);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ old.rlim_max, old.rlim_max });
	return old;
}

const bt_plugin *library_ctf_plugin(void)
{
	static const bt_plugin *plugin;

	bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
	if (!plugin)
		bt_plugin_find("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin);
	bt_current_thread_clear_error();
	return plugin;
}

/* Returns NULL if the plugin is not installed. */
static const bt_component_class_source *find_ctf_source(void)
{
	const bt_plugin *plugin = library_ctf_plugin();

	return plugin ? bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs") : NULL;
}

bool library_reader_is_installed(void)
{
	return find_ctf_source();
}

bool library_reader_knows_ctf2(void)
{
	return MESSAGE_PROTOCOL > 0;
}

char *library_reader_run(const trace_groups *groups, const struct source_listener *listener,
			 struct trace_health *health)
{
	struct library_reader reader = { .ctf = find_ctf_source() };
	struct rlimit file_limit = raise_file_limit();
	char *cause = NULL;

	vector_for_each(group, groups)
		vector_push(&reader.traces, (struct library_trace){ .group = group });
	if (!read_traces(&reader, listener, health))
		cause = xstrdup(reader.first_cause ?: "no cause given");
	bt_current_thread_clear_error();
	bt_graph_put_ref(reader.graph);
	vector_for_each(trace, &reader.traces)
		repair_remove(&trace->copies);
	vector_deinit(&reader.traces);
	vector_deinit(&reader.inputs);
	strings_deinit(&reader.damaged_files);
	free(reader.first_cause);
	setrlimit(RLIMIT_NOFILE, &file_limit);
	return cause;
}
