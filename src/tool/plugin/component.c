/* The babeltrace2 component class source.callstack.trace. */
#include <string.h>

#include "tool/plugin/field_classes.h"
#include "tool/plugin/trace_iterator.h"
#include "tool/system/path.h"
#include "tool/util/strings.h"

#define USAGE \
	"Give inputs=[\"TRACE\", ...], and if needed sysroot=\"FOLDER\" and symbols=[\"PATH\", ...]."

struct trace_component {
	struct symbol_search search; /* first */
	VECTOR(char *) inputs;
};

static bool is_list_of_texts(const bt_value *value)
{
	for (uint64_t i = 0; bt_value_is_array(value) && i < bt_value_array_get_length(value);
	     i++) {
		if (!bt_value_is_string(bt_value_array_borrow_element_by_index_const(value, i)))
			return false;
	}
	return bt_value_is_array(value) && !bt_value_array_is_empty(value);
}

static bool are_valid(const bt_value *parameters)
{
	const bt_value *inputs = bt_value_map_borrow_entry_value_const(parameters, "inputs");
	const bt_value *sysroot = bt_value_map_borrow_entry_value_const(parameters, "sysroot");
	const bt_value *symbols = bt_value_map_borrow_entry_value_const(parameters, "symbols");

	return inputs && is_list_of_texts(inputs) && (!sysroot || bt_value_is_string(sysroot)) &&
	       (!symbols || is_list_of_texts(symbols)) &&
	       bt_value_map_get_size(parameters) == 1U + !!sysroot + !!symbols;
}

static const char *text_at(const bt_value *array, uint64_t index)
{
	return bt_value_string_get(bt_value_array_borrow_element_by_index_const(array, index));
}

static void read_search(struct symbol_search *search, const bt_value *parameters)
{
	const bt_value *sysroot = bt_value_map_borrow_entry_value_const(parameters, "sysroot");
	const bt_value *symbols = bt_value_map_borrow_entry_value_const(parameters, "symbols");

	search->sysroot = sysroot ? path_absolute(bt_value_string_get(sysroot)) : NULL;
	for (uint64_t i = 0; symbols && i < bt_value_array_get_length(symbols); i++) {
		char *path = path_absolute(text_at(symbols, i));
		struct stat status;

		if (!stat(path, &status) && S_ISDIR(status.st_mode))
			vector_push(&search->folders, path);
		else
			vector_push(&search->files, path);
	}
}

static bt_component_class_initialize_method_status
component_init(bt_self_component_source *source,
	       bt_self_component_source_configuration *configuration, const bt_value *parameters,
	       void *unused)
{
	bt_self_component *self = bt_self_component_source_as_self_component(source);
	const bt_value *inputs = bt_value_map_borrow_entry_value_const(parameters, "inputs");
	struct trace_component *component;

	(void) configuration, (void) unused;
	if (!are_valid(parameters)) {
		BT_CURRENT_THREAD_ERROR_APPEND_CAUSE_FROM_COMPONENT(
			self, "A parameter is missing, unknown or of the wrong type. " USAGE);
		return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_ERROR;
	}
	component = xcalloc(1, sizeof(*component));
	read_search(&component->search, parameters);
	bt_self_component_set_data(self, component);
	for (uint64_t i = 0; i < bt_value_array_get_length(inputs); i++) {
		char *name = xformat("out%zu", component->inputs.count);

		vector_push(&component->inputs, xstrdup(text_at(inputs, i)));
		MADE(!bt_self_component_source_add_output_port(source, name,
							       component->inputs.items[i], NULL));
		free(name);
	}
	return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static void component_deinit(bt_self_component_source *source)
{
	struct trace_component *component =
		bt_self_component_get_data(bt_self_component_source_as_self_component(source));

	vector_for_each(input, &component->inputs)
		free(*input);
	vector_deinit(&component->inputs);
	symbol_search_deinit(&component->search);
	free(component);
}

static bt_component_class_get_supported_mip_versions_method_status
list_protocols(bt_self_component_class_source *class, const bt_value *parameters, void *unused,
	       bt_logging_level level, bt_integer_range_set_unsigned *versions)
{
#ifdef BABELTRACE_READS_CTF2
	const uint64_t newest = 1;
#else
	const uint64_t newest = 0;
#endif

	(void) class, (void) parameters, (void) unused, (void) level;
	MADE(!bt_integer_range_set_unsigned_add_range(versions, 0, newest));
	return BT_COMPONENT_CLASS_GET_SUPPORTED_MIP_VERSIONS_METHOD_STATUS_OK;
}

/* babeltrace2 looks these up by name. */
#pragma GCC visibility push(default)
BT_PLUGIN_MODULE();
#pragma GCC visibility pop
BT_PLUGIN(callstack);
BT_PLUGIN_DESCRIPTION("LTTng traces with named callstacks");
BT_PLUGIN_LICENSE("MIT");
BT_PLUGIN_SOURCE_COMPONENT_CLASS(trace, trace_iterator_next);
BT_PLUGIN_SOURCE_COMPONENT_CLASS_DESCRIPTION(trace, "Read traces or packs, and name their frames");
BT_PLUGIN_SOURCE_COMPONENT_CLASS_HELP(trace, USAGE " See babeltrace2-source.callstack.trace(7).");
BT_PLUGIN_SOURCE_COMPONENT_CLASS_INITIALIZE_METHOD(trace, component_init);
BT_PLUGIN_SOURCE_COMPONENT_CLASS_FINALIZE_METHOD(trace, component_deinit);
BT_PLUGIN_SOURCE_COMPONENT_CLASS_GET_SUPPORTED_MIP_VERSIONS_METHOD(trace, list_protocols);
BT_PLUGIN_SOURCE_COMPONENT_CLASS_MESSAGE_ITERATOR_CLASS_INITIALIZE_METHOD(trace,
									  trace_iterator_init);
BT_PLUGIN_SOURCE_COMPONENT_CLASS_MESSAGE_ITERATOR_CLASS_FINALIZE_METHOD(trace,
									trace_iterator_deinit);
