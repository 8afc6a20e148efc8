/* SPDX-License-Identifier: MIT */
/* The plugin's message iterator. Each output port has one iterator, which reads one input. */
#ifndef TOOL_SHOW_PLUGIN_TRACE_ITERATOR_H
#define TOOL_SHOW_PLUGIN_TRACE_ITERATOR_H

#include <babeltrace2/babeltrace.h>

/* The component's data is a struct parameters, and each port's data is the path of its input. */
bt_message_iterator_class_initialize_method_status
trace_iterator_init(bt_self_message_iterator *self,
		    bt_self_message_iterator_configuration *configuration,
		    bt_self_component_port_output *port);
void trace_iterator_deinit(bt_self_message_iterator *self);
/* babeltrace2 needs this for --begin and --end, and skips to the wanted time by itself. */
bt_message_iterator_class_seek_beginning_method_status
trace_iterator_rewind(bt_self_message_iterator *self);
bt_message_iterator_class_next_method_status trace_iterator_next(bt_self_message_iterator *self,
								 bt_message_array_const messages,
								 uint64_t capacity,
								 uint64_t *count);

#endif
