/* SPDX-License-Identifier: MIT */
/* An event's fields as values, from which babeltrace2's field classes and fields are made. */
#ifndef TOOL_SHOW_PLUGIN_PAYLOAD_TREE_H
#define TOOL_SHOW_PLUGIN_PAYLOAD_TREE_H

#include <babeltrace2/babeltrace.h>

#include "tool/base/util/vector.h"
#include "tool/model/event.h"

enum value_type {
	VALUE_UNSIGNED,
	VALUE_HEXADECIMAL,
	VALUE_BYTE,
	VALUE_SIGNED,
	VALUE_UNSIGNED_LABEL,
	VALUE_SIGNED_LABEL,
	VALUE_REAL,
	VALUE_TEXT,
	VALUE_ARRAY,
	VALUE_STRUCTURE,
};

enum payload_style {
	PAYLOAD_PLAIN,	  /* as view shows it: an enumeration is its label */
	PAYLOAD_LIKE_CTF, /* as source.ctf.fs gives it, with enumerations and sequences' lengths */
	/* To be written as CTF 1.8: each name is an identifier, and an array follows its length. */
	PAYLOAD_FOR_EXPORT,
};

/* The members of a structure, and the elements of an array, follow it in the list. */
struct payload_value {
	enum value_type type;
	char *name, *text;
	uint64_t integer;
	double real;
	size_t count;	 /* of its members or elements */
	size_t end;	 /* the index after the last of those */
	bool has_length; /* the value before this array is the array's length */
	uint64_t shape;	 /* equal for values that one field class fits */
};

struct payload_tree {
	struct field_visitor visitor;
	enum payload_style style;
	VECTOR(struct payload_value) values; /* the first is the structure of all the fields */
	VECTOR(size_t) open;
};

/*
 * Replaces the tree's values with one set of the event's fields. All zeroes is an empty tree. For
 * an export, the event's other contexts follow its payload.
 */
void payload_tree_read(struct payload_tree *tree, const struct event *event, enum field_set set,
		       enum payload_style style);
void payload_tree_deinit(struct payload_tree *tree);

bt_field_class *payload_tree_class(const struct payload_tree *tree, bt_trace_class *trace_class,
				   uint64_t protocol);
void payload_tree_fill(const struct payload_tree *tree, bt_field *field);

#endif
