/* SPDX-License-Identifier: MIT */
#include "tool/show/plugin/parameters.h"

#include <string.h>

#include "tool/base/system/path.h"

/* About 73 years. With no more than that, the time of an event cannot overflow. */
#define LARGEST_OFFSET (INT64_C(1) << 61)

static const char *text_at(const bt_value *array, uint64_t index)
{
	return bt_value_string_get(bt_value_array_borrow_element_by_index_const(array, index));
}

static bool is_list_of_texts(const bt_value *value)
{
	for (uint64_t i = 0; bt_value_is_array(value) && i < bt_value_array_get_length(value);
	     i++) {
		if (!bt_value_is_string(bt_value_array_borrow_element_by_index_const(value, i)))
			return false;
	}
	return bt_value_is_array(value) && !bt_value_array_is_empty(value);
}

static void add_symbols(struct symbol_search *search, const char *given)
{
	char *path = path_absolute(given);
	struct stat status;

	if (!stat(path, &status) && S_ISDIR(status.st_mode))
		vector_push(&search->directories, path);
	else
		vector_push(&search->files, path);
}

static bool add_clock_offset(struct parameters *parameters, const bt_value *value, int64_t unit)
{
	int64_t *sum = &parameters->clock_offset, offset;

	return bt_value_is_signed_integer(value) &&
	       !__builtin_mul_overflow(bt_value_integer_signed_get(value), unit, &offset) &&
	       !__builtin_add_overflow(*sum, offset, sum) && *sum > -LARGEST_OFFSET &&
	       *sum < LARGEST_OFFSET;
}

/* The last four are source.ctf.fs's, which a script may give to whichever source reads its trace.
 */
static bool take(struct parameters *parameters, const char *name, const bt_value *value)
{
	if (!strcmp(name, "inputs") && is_list_of_texts(value)) {
		for (uint64_t i = 0; i < bt_value_array_get_length(value); i++)
			vector_push(&parameters->inputs, xstrdup(text_at(value, i)));
	} else if (!strcmp(name, "symbols") && is_list_of_texts(value)) {
		for (uint64_t i = 0; i < bt_value_array_get_length(value); i++)
			add_symbols(&parameters->search, text_at(value, i));
	} else if (!strcmp(name, "sysroot") && bt_value_is_string(value)) {
		parameters->search.sysroot = path_absolute(bt_value_string_get(value));
	} else if (!strcmp(name, "callstack") && bt_value_is_bool(value)) {
		parameters->gives_frames = bt_value_bool_get(value);
	} else if (!strcmp(name, "trace-name") && bt_value_is_string(value)) {
		parameters->trace_name = xstrdup(bt_value_string_get(value));
	} else if (!strcmp(name, "clock-class-offset-s")) {
		return add_clock_offset(parameters, value, 1000000000);
	} else if (!strcmp(name, "clock-class-offset-ns")) {
		return add_clock_offset(parameters, value, 1);
	} else {
		/* Our clock always has that origin. */
		return !strcmp(name, "force-clock-class-origin-unix-epoch") &&
		       bt_value_is_bool(value);
	}
	return true;
}

static bt_value_map_foreach_entry_const_func_status
take_entry(const char *name, const bt_value *value, void *parameters)
{
	return take(parameters, name, value)
		       ? BT_VALUE_MAP_FOREACH_ENTRY_CONST_FUNC_STATUS_OK
		       : BT_VALUE_MAP_FOREACH_ENTRY_CONST_FUNC_STATUS_INTERRUPT;
}

bool parameters_init(struct parameters *parameters, const bt_value *values)
{
	*parameters = (struct parameters){ .gives_frames = true };
	if (bt_value_is_map(values) &&
	    bt_value_map_foreach_entry_const(values, take_entry, parameters) ==
		    BT_VALUE_MAP_FOREACH_ENTRY_CONST_STATUS_OK &&
	    parameters->inputs.count)
		return true;
	parameters_deinit(parameters);
	return false;
}

void parameters_deinit(struct parameters *parameters)
{
	strings_deinit(&parameters->inputs);
	symbol_search_deinit(&parameters->search);
	free(parameters->trace_name);
}

char *parameters_port_name(size_t input)
{
	return xformat("out%zu", input);
}

bool is_class_for_packed_traces(const bt_component_class *class)
{
	return !strcmp(bt_component_class_get_name(class), "packed");
}
