/* SPDX-License-Identifier: MIT */
/* Short forms of libbabeltrace2's calls. They fail only for lack of memory, which is fatal. */
#ifndef TOOL_SHOW_PLUGIN_FIELD_CLASSES_H
#define TOOL_SHOW_PLUGIN_FIELD_CLASSES_H

#include <babeltrace2/babeltrace.h>

#include "tool/base/util/memory.h"

#define MADE(object) \
	({ \
		__typeof__(object) made_ = (object); \
\
		if (!made_) \
			out_of_memory(); \
		made_; \
	})

/* Takes over the caller's reference to the member's class. */
static inline void add_member(bt_field_class *structure, const char *name, bt_field_class *member)
{
	bt_field_class_structure_append_member(structure, name, MADE(member));
	bt_field_class_put_ref(member);
}

/* Takes over the reference to the element's class. Only protocol 0 takes a class of the length. */
static inline bt_field_class *array_class(bt_trace_class *trace_class, uint64_t protocol,
					  bt_field_class *element, bt_field_class *length)
{
	bt_field_class *array =
#ifdef BABELTRACE_READS_CTF2
		protocol ? bt_field_class_array_dynamic_without_length_field_location_create(
				   trace_class, element)
			 :
#endif
			 bt_field_class_array_dynamic_create(trace_class, element, length);

	(void) protocol;
	bt_field_class_put_ref(element);
	return MADE(array);
}

static inline bt_field_class *hexadecimal_class(bt_trace_class *trace_class)
{
	bt_field_class *integer = MADE(bt_field_class_integer_unsigned_create(trace_class));

	bt_field_class_integer_set_preferred_display_base(
		integer, BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL);
	return integer;
}

static inline bt_field *member_at(bt_field *structure, uint64_t index)
{
	return bt_field_structure_borrow_member_field_by_index(structure, index);
}

/* NULL gives an empty text. */
static inline void set_text(bt_field *structure, uint64_t index, const char *text)
{
	MADE(!bt_field_string_set_value(member_at(structure, index), text ?: ""));
}

#endif
