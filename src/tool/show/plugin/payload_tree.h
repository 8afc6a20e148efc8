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
	VALUE_SIGNED,
	VALUE_UNSIGNED_LABEL,
	VALUE_SIGNED_LABEL,
	VALUE_REAL,
	VALUE_TEXT,
	VALUE_ARRAY,
	VALUE_STRUCTURE,
};

/* What it holds follows it in the list. */
struct payload_value {
	enum value_type type;
	char *name, *text;
	uint64_t integer;
	double real;
	size_t count, end; /* of what it holds; and the index after that */
	uint64_t shape;	   /* equal for values that one field class fits */
};

struct payload_tree {
	struct field_visitor visitor;
	VECTOR(struct payload_value) values; /* the first is the whole */
	VECTOR(size_t) open;
};

/* Replaces what it held. All zeroes is an empty one. */
void payload_tree_read(struct payload_tree *tree, const struct event *event, enum field_set set,
		       bool is_like_ctf);
void payload_tree_deinit(struct payload_tree *tree);

bt_field_class *payload_tree_class(const struct payload_tree *tree, bt_trace_class *trace_class,
				   uint64_t protocol);
void payload_tree_fill(const struct payload_tree *tree, bt_field *field);

#endif
