/* SPDX-License-Identifier: MIT */
/* Answers babeltrace2's queries about a trace, which come before it creates a component. */
#ifndef TOOL_SHOW_PLUGIN_QUERIES_H
#define TOOL_SHOW_PLUGIN_QUERIES_H

#include <babeltrace2/babeltrace.h>

bt_component_class_query_method_status queries_answer(bt_self_component_class_source *class,
						      bt_private_query_executor *executor,
						      const char *object, const bt_value *values,
						      void *unused, const bt_value **ret);

#endif
