/* SPDX-License-Identifier: MIT */
/* The babeltrace2 component classes source.callstack.trace and source.callstack.packed. */
#include "tool/show/plugin/field_classes.h"
#include "tool/show/plugin/parameters.h"
#include "tool/show/plugin/queries.h"
#include "tool/show/plugin/trace_iterator.h"

static bt_component_class_initialize_method_status
component_init(bt_self_component_source *source,
	       bt_self_component_source_configuration *configuration, const bt_value *values,
	       void *unused)
{
	bt_self_component *self = bt_self_component_source_as_self_component(source);
	struct parameters *parameters = xcalloc(1, sizeof(*parameters));

	(void) configuration, (void) unused;
	if (!parameters_init(parameters, values)) {
		free(parameters);
		BT_CURRENT_THREAD_ERROR_APPEND_CAUSE_FROM_COMPONENT(self, PARAMETERS_ERROR);
		return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_ERROR;
	}
	parameters->is_like_ctf = is_class_for_packed_traces(
		bt_component_borrow_class_const(bt_self_component_as_component(self)));
	bt_self_component_set_data(self, parameters);
	for (size_t i = 0; i < parameters->inputs.count; i++) {
		char *name = parameters_port_name(i);

		MADE(!bt_self_component_source_add_output_port(source, name,
							       parameters->inputs.items[i], NULL));
		free(name);
	}
	return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static void component_deinit(bt_self_component_source *source)
{
	struct parameters *parameters =
		bt_self_component_get_data(bt_self_component_source_as_self_component(source));

	parameters_deinit(parameters);
	free(parameters);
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

#define SOURCE_CLASS(name, description) \
	BT_PLUGIN_SOURCE_COMPONENT_CLASS(name, trace_iterator_next); \
	BT_PLUGIN_SOURCE_COMPONENT_CLASS_DESCRIPTION(name, description); \
	BT_PLUGIN_SOURCE_COMPONENT_CLASS_HELP(name, PARAMETERS_USAGE \
					      " See babeltrace2-source.callstack.trace(7)."); \
	BT_PLUGIN_SOURCE_COMPONENT_CLASS_INITIALIZE_METHOD(name, component_init); \
	BT_PLUGIN_SOURCE_COMPONENT_CLASS_FINALIZE_METHOD(name, component_deinit); \
	BT_PLUGIN_SOURCE_COMPONENT_CLASS_QUERY_METHOD(name, queries_answer); \
	BT_PLUGIN_SOURCE_COMPONENT_CLASS_GET_SUPPORTED_MIP_VERSIONS_METHOD(name, list_protocols); \
	BT_PLUGIN_SOURCE_COMPONENT_CLASS_MESSAGE_ITERATOR_CLASS_INITIALIZE_METHOD( \
		name, trace_iterator_init); \
	BT_PLUGIN_SOURCE_COMPONENT_CLASS_MESSAGE_ITERATOR_CLASS_FINALIZE_METHOD( \
		name, trace_iterator_deinit); \
	BT_PLUGIN_SOURCE_COMPONENT_CLASS_MESSAGE_ITERATOR_CLASS_SEEK_BEGINNING_METHODS( \
		name, trace_iterator_rewind, NULL)

SOURCE_CLASS(trace, "Read traces or packs, and name their frames");
SOURCE_CLASS(packed, "Read packed traces, with payloads as source.ctf.fs gives them");
