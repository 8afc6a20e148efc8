#include "tool/ctf/source.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "tool/ctf/merge.h"
#include "tool/files/folders.h"
#include "tool/files/trace_marks.h"

/* The folders of one trace: several, if it was rotated or has several snapshots. */
struct group {
	char *uuid;
	VECTOR(struct trace_folder *) folders;
	bool is_unreadable;
	bool is_repaired;
};

struct source {
	const bt_component_class_source *ctf;
	trace_folders folders;
	VECTOR(struct group) groups;
	bt_graph *graph;
	merge_inputs inputs;
	struct trace_health *health;
	unsigned repaired_files;
	char *first_cause;
};

static void keep_cause(struct source *source)
{
	const bt_error *error = bt_current_thread_take_error();

	if (!error)
		return;
	if (!source->first_cause && bt_error_get_cause_count(error))
		source->first_cause = xstrdup(
			bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0)));
	bt_error_release(error);
}

/* The trace's UUID, or failing that the folder's own path. */
static char *query_group(struct source *source, const char *path)
{
	bt_value *parameters = bt_value_map_create();
	const bt_value *result = NULL, *group = NULL;
	bt_query_executor *query;
	char *name;

	bt_value_map_insert_string_entry(parameters, "type", "directory");
	bt_value_map_insert_string_entry(parameters, "input", path);
	query = bt_query_executor_create(
		bt_component_class_source_as_component_class_const(source->ctf),
		"babeltrace.support-info", parameters);
	if (query && !bt_query_executor_query(query, &result) && bt_value_is_map(result))
		group = bt_value_map_borrow_entry_value_const(result, "group");
	name = xstrdup(group && bt_value_is_string(group) ? bt_value_string_get(group) : path);
	keep_cause(source);
	bt_value_put_ref(result);
	bt_query_executor_put_ref(query);
	bt_value_put_ref(parameters);
	return name;
}

static void add_to_group(struct source *source, struct trace_folder *folder)
{
	struct group added = { .uuid = query_group(source, folder->repaired_path ?: folder->path) };

	vector_for_each(group, &source->groups) {
		if (!strcmp(group->uuid, added.uuid)) {
			vector_push(&group->folders, folder);
			free(added.uuid);
			return;
		}
	}
	vector_push(&added.folders, folder);
	vector_push(&source->groups, added);
}

/* When the last of the streams that lack their beginning starts, or 0 if none lacks it. */
static uint64_t find_overlap(const struct group *group)
{
	VECTOR(const struct packet_scan *) firsts = { 0 };
	struct hash_map by_stream = { 0 };
	uint64_t cycles = 0;

	vector_for_each(folder, &group->folders) {
		vector_for_each(file, &(*folder)->files) {
			uint32_t *number;

			if (!file->scan.count)
				continue;
			number = hash_map_slot(&by_stream, file->scan.stream);
			if (!*number || !firsts.items) {
				vector_push(&firsts, &file->scan);
				*number = firsts.count;
			}
			if (file->scan.first_sequence < firsts.items[*number - 1]->first_sequence)
				firsts.items[*number - 1] = &file->scan;
		}
	}
	vector_for_each(scan, &firsts) {
		if ((*scan)->first_sequence && (*scan)->first_cycles > cycles)
			cycles = (*scan)->first_cycles;
	}
	hash_map_deinit(&by_stream);
	vector_deinit(&firsts);
	return cycles;
}

/* A port's name is "TRACE | STREAM CLASS | STREAM". */
static const char *file_of_port(const struct group *group, const bt_port_output *port)
{
	const char *name = bt_port_get_name(bt_port_output_as_port_const(port));
	const char *bar = strchr(name, '|');
	uint64_t stream = bar ? hash_pair_key(strtoul(bar + 1, NULL, 10),
					      strtoul(strrchr(bar, '|') + 1, NULL, 10))
			      : UINT64_MAX;

	vector_for_each(folder, &group->folders) {
		vector_for_each(file, &(*folder)->files) {
			if (file->scan.count && file->scan.stream == stream)
				return file->path;
		}
	}
	return name;
}

static bool add_group(struct source *source, const struct group *group)
{
	bt_value *parameters = bt_value_map_create(), *paths = NULL;
	uint64_t overlap = find_overlap(group);
	const bt_component_source *component;
	bool is_added;

	bt_value_map_insert_empty_array_entry(parameters, "inputs", &paths);
	vector_for_each(folder, &group->folders)
		bt_value_array_append_string_element(paths,
						     (*folder)->repaired_path ?: (*folder)->path);
	is_added = !bt_graph_add_source_component(source->graph, source->ctf, group->uuid,
						  parameters, BT_LOGGING_LEVEL_NONE, &component);
	keep_cause(source);
	bt_value_put_ref(parameters);
	if (!is_added)
		return false;
	for (uint64_t i = 0; i < bt_component_source_get_output_port_count(component); i++) {
		const bt_port_output *port =
			bt_component_source_borrow_output_port_by_index_const(component, i);

		vector_push(&source->inputs,
			    (struct merge_input){ port, file_of_port(group, port), overlap });
	}
	source->health->lacks_beginning |= overlap != 0;
	return true;
}

/* A failure spoils the graph, so this repairs or gives up one group, and must be called again. */
static bool try_graph(struct source *source)
{
	bt_graph_put_ref(source->graph);
	source->graph = bt_graph_create(0);
	source->inputs.count = 0;
	vector_for_each(group, &source->groups) {
		if (group->is_unreadable || add_group(source, group))
			continue;
		group->is_unreadable = group->is_repaired;
		if (group->is_repaired)
			return false;
		group->is_repaired = true;
		vector_for_each(folder, &group->folders)
			source->repaired_files += trace_folder_repair(*folder);
		return false;
	}
	return true;
}

static bool read_folders(struct source *source, const struct source_listener *listener)
{
	struct trace_health *health = source->health;
	unsigned unreadable = 0, shortened = 0;
	uint64_t packets = 0;

	vector_for_each(folder, &source->folders) {
		if (folder->has_unsafe_metadata)
			source->repaired_files += trace_folder_repair(folder);
		if (folder->has_unsafe_metadata && !folder->repaired_path)
			source->repaired_files++;
		else
			add_to_group(source, folder);
		health->is_snapshot |= folder->is_snapshot;
		vector_for_each(file, &folder->files) {
			packets += file->scan.count;
			shortened += file->scan.is_shorter_than_index;
		}
	}
	while (!try_graph(source))
		continue;
	vector_for_each(group, &source->groups)
		unreadable += group->is_unreadable;
	if (unreadable == source->groups.count)
		return false;
	if (source->inputs.count &&
	    !merge_run(source->graph, &source->inputs, packets, listener, health)) {
		keep_cause(source);
		return false;
	}
	/* A repaired file usually ends in the middle of an event, and has been counted for that. */
	if (health->damaged_files < source->repaired_files)
		health->damaged_files = source->repaired_files;
	health->damaged_files += unreadable + shortened;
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

char *source_read(const char *path, const struct source_listener *listener,
		  struct trace_health *ret)
{
	struct source source = { .health = ret };
	char *error = trace_folders_find(path, &source.folders);
	const bt_plugin *plugin = NULL;
	struct rlimit file_limit;

	*ret = (struct trace_health){ 0 };
	if (error)
		return error;
	trace_marks_read(path, ret);
	file_limit = raise_file_limit();
	bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
	if (bt_plugin_find("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin) ==
	    BT_PLUGIN_FIND_STATUS_OK)
		source.ctf = bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs");
	if (!source.ctf)
		error = xstrdup(
			"libbabeltrace2's CTF plugin is missing. Install the package babeltrace2.");
	else if (!read_folders(&source, listener))
		error = xformat(
			"cannot read the trace '%s': its metadata is damaged, or newer than this libbabeltrace2. If its session still runs, run 'lttng stop' first; otherwise record again. (%s)",
			path, source.first_cause ?: "no cause given");
	bt_current_thread_clear_error();
	bt_graph_put_ref(source.graph);
	bt_plugin_put_ref(plugin);
	vector_for_each(group, &source.groups) {
		vector_deinit(&group->folders);
		free(group->uuid);
	}
	vector_deinit(&source.groups);
	vector_deinit(&source.inputs);
	trace_folders_deinit(&source.folders);
	free(source.first_cause);
	setrlimit(RLIMIT_NOFILE, &file_limit);
	return error;
}
