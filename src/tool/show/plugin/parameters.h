/* SPDX-License-Identifier: MIT */
/* The parameters of our component classes, which a component and a query both take. */
#ifndef TOOL_SHOW_PLUGIN_PARAMETERS_H
#define TOOL_SHOW_PLUGIN_PARAMETERS_H

#include <babeltrace2/babeltrace.h>

#include "tool/base/util/strings.h"
#include "tool/symbol/symbolizer.h"

#define PARAMETERS_USAGE \
	"Give inputs=[\"TRACE\", ...], and if needed sysroot=\"DIRECTORY\", symbols=[\"PATH\", ...], callstack=no, trace-name=\"NAME\", clock-class-offset-s=N and clock-class-offset-ns=N."
#define PARAMETERS_ERROR "A parameter is missing, unknown or of the wrong type. " PARAMETERS_USAGE

struct parameters {
	string_list inputs;
	struct symbol_search search;
	char *trace_name;     /* or NULL */
	int64_t clock_offset; /* in nanoseconds */
	bool gives_frames;
	bool is_like_ctf; /* decided by the component's class, and not by a parameter */
};

/* Whether this is source.callstack.packed, the class that babeltrace2 chooses automatically. */
bool is_class_for_packed_traces(const bt_component_class *class);

/* Returns false if the values are not valid, and then there is nothing to free. */
bool parameters_init(struct parameters *parameters, const bt_value *values);
void parameters_deinit(struct parameters *parameters);

/* The name of the output port of one input, for the caller to free. */
char *parameters_port_name(size_t input);

#endif
