/* SPDX-License-Identifier: MIT */
#include "tool/show/plugin/payload_tree.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "tool/base/util/hash_map.h"
#include "tool/show/plugin/field_classes.h"

/* CTF 2 allows any name, such as "$app.myapp:request", and CTF 1.8 does not. */
static char *copy_name(const struct payload_tree *tree, const char *name)
{
	char *copy = xstrdup(*name || tree->style != PAYLOAD_FOR_EXPORT ? name : "item");

	for (char *at = copy; *at && tree->style == PAYLOAD_FOR_EXPORT; at++) {
		if (!isascii(*at) || !(isalpha(*at) || (at > copy && isdigit(*at))))
			*at = '_';
	}
	return copy;
}

static struct payload_value *add(struct field_visitor *visitor, const char *name,
				 enum value_type type)
{
	struct payload_tree *tree = (struct payload_tree *) visitor;

	if (tree->open.count)
		tree->values.items[tree->open.items[tree->open.count - 1]].count++;
	vector_push(&tree->values,
		    (struct payload_value){ .type = type,
					    .name = name ? copy_name(tree, name) : NULL,
					    .end = tree->values.count + 1,
					    .shape = type });
	return &tree->values.items[tree->values.count - 1];
}

/* Readers recognise a build ID, and the states of pages, only as arrays of 8-bit integers. */
static bool holds_bytes(const struct payload_value *array)
{
	return array->has_length && !fnmatch("@(build_id|states)", array->name ?: "", FNM_EXTMATCH);
}

static void add_integer(struct field_visitor *visitor, const char *name, uint64_t value,
			struct integer_form form)
{
	const struct payload_tree *tree = (struct payload_tree *) visitor;
	enum value_type of_unsigned = form.is_hexadecimal ? VALUE_HEXADECIMAL : VALUE_UNSIGNED;

	if (!name && value <= UINT8_MAX &&
	    holds_bytes(&tree->values.items[tree->open.items[tree->open.count - 1]]))
		of_unsigned = VALUE_BYTE;
	add(visitor, name, form.is_signed ? VALUE_SIGNED : of_unsigned)->integer = value;
}

static void add_real(struct field_visitor *visitor, const char *name, double value)
{
	add(visitor, name, VALUE_REAL)->real = value;
}

static void add_text(struct field_visitor *visitor, const char *name, const char *text)
{
	add(visitor, name, VALUE_TEXT)->text = xstrdup(text);
}

/* Each label has a field class of its own, since one cannot gain a label once it is in use. */
static void add_label(struct field_visitor *visitor, const char *name, const char *label,
		      uint64_t integer, bool is_signed)
{
	struct payload_value *value =
		add(visitor, name, is_signed ? VALUE_SIGNED_LABEL : VALUE_UNSIGNED_LABEL);

	value->integer = integer;
	value->text = xstrdup(label);
	value->shape = hash_buffer(label, strlen(label), value->type);
}

static void open_value(struct field_visitor *visitor, const char *name, bool is_array)
{
	struct payload_tree *tree = (struct payload_tree *) visitor;
	const bool has_length = is_array && name && tree->style == PAYLOAD_FOR_EXPORT;

	if (has_length) {
		char *length_name = xformat("_%s_length", name);

		add(visitor, length_name, VALUE_UNSIGNED);
		free(length_name);
	}
	add(visitor, name, is_array ? VALUE_ARRAY : VALUE_STRUCTURE)->has_length = has_length;
	vector_push(&tree->open, tree->values.count - 1);
}

/* An array of variants can hold values of several shapes, which only a structure fits. */
static void close_value(struct field_visitor *visitor, bool is_array)
{
	struct payload_tree *tree = (struct payload_tree *) visitor;
	struct payload_value *values = tree->values.items;
	size_t index = tree->open.items[--tree->open.count];
	struct payload_value *whole = &values[index];

	whole->end = tree->values.count;
	if (whole->has_length)
		whole[-1].integer = whole->count;
	for (size_t i = index + 1; i < whole->end; i = values[i].end) {
		const char *name = values[i].name ?: "";

		is_array &= values[i].shape == whole[1].shape;
		whole->shape = hash_buffer(name, strlen(name),
					   hash_number(whole->shape) + values[i].shape);
	}
	whole->type = is_array ? VALUE_ARRAY : VALUE_STRUCTURE;
	if (is_array)
		whole->shape = hash_number(~(whole->count ? whole[1].shape : VALUE_UNSIGNED));
}

static void clear(struct payload_tree *tree)
{
	vector_for_each(value, &tree->values) {
		free(value->name);
		free(value->text);
	}
	tree->values.count = 0;
}

void payload_tree_read(struct payload_tree *tree, const struct event *event, enum field_set set,
		       enum payload_style style)
{
	tree->style = style;
	tree->visitor = (struct field_visitor){ .text = add_text,
						.word = add_text,
						.open = open_value,
						.close = close_value,
						.integer = add_integer,
						.real = add_real,
						.enumeration = style == PAYLOAD_LIKE_CTF ? add_label
											 : NULL };
	clear(tree);
	open_value(&tree->visitor, NULL, false);
	event->visit_fields(event, set, &tree->visitor);
	if (style == PAYLOAD_FOR_EXPORT)
		event->visit_fields(event, FIELDS_OF_OTHER_CONTEXT, &tree->visitor);
	close_value(&tree->visitor, false);
}

void payload_tree_deinit(struct payload_tree *tree)
{
	clear(tree);
	vector_deinit(&tree->values);
	vector_deinit(&tree->open);
}

#define LABEL_CLASS(sign, trace_class, label, lowest, highest) \
	({ \
		bt_field_class *class = \
			MADE(bt_field_class_enumeration_##sign##_create(trace_class)); \
		bt_integer_range_set_##sign *all = MADE(bt_integer_range_set_##sign##_create()); \
\
		MADE(!bt_integer_range_set_##sign##_add_range(all, lowest, highest)); \
		MADE(!bt_field_class_enumeration_##sign##_add_mapping(class, label, all)); \
		bt_integer_range_set_##sign##_put_ref(all); \
		class; \
	})

static bt_field_class *byte_class(bt_trace_class *trace_class)
{
	bt_field_class *byte = hexadecimal_class(trace_class);

	bt_field_class_integer_set_field_value_range(byte, 8);
	return byte;
}

/* NOLINTBEGIN(misc-no-recursion): as deep as a trace's fields, which the readers bound. */
static bt_field_class *class_at(const struct payload_value *values, size_t index,
				bt_trace_class *trace_class, uint64_t protocol,
				bt_field_class *previous)
{
	bt_field_class *structure, *element;

	switch (values[index].type) {
	case VALUE_UNSIGNED:
		return bt_field_class_integer_unsigned_create(trace_class);
	case VALUE_HEXADECIMAL:
		return hexadecimal_class(trace_class);
	case VALUE_BYTE:
		return byte_class(trace_class);
	case VALUE_SIGNED:
		return bt_field_class_integer_signed_create(trace_class);
	case VALUE_UNSIGNED_LABEL:
		return LABEL_CLASS(unsigned, trace_class, values[index].text, 0, UINT64_MAX);
	case VALUE_SIGNED_LABEL:
		return LABEL_CLASS(signed, trace_class, values[index].text, INT64_MIN, INT64_MAX);
	case VALUE_REAL:
		return bt_field_class_real_double_precision_create(trace_class);
	case VALUE_TEXT:
		return bt_field_class_string_create(trace_class);
	case VALUE_ARRAY:
		if (values[index].count)
			element = class_at(values, index + 1, trace_class, protocol, NULL);
		else if (holds_bytes(&values[index]))
			element = byte_class(trace_class);
		else
			element = bt_field_class_integer_unsigned_create(trace_class);
		return array_class(trace_class, protocol, MADE(element),
				   values[index].has_length ? previous : NULL);
	default:
		break;
	}
	structure = MADE(bt_field_class_structure_create(trace_class));
	for (size_t i = index + 1; i < values[index].end; i = values[i].end) {
		char *name = xstrdup(values[i].name ?: "item");

		/* libbabeltrace2 aborts on a name that is there already. */
		while (bt_field_class_structure_borrow_member_by_name(structure, name)) {
			char *numbered = xformat("%s_%zu", name, i - index);

			free(name);
			name = numbered;
		}
		previous = class_at(values, i, trace_class, protocol, previous);
		add_member(structure, name, previous);
		free(name);
	}
	return structure;
}

static void fill_at(const struct payload_value *values, size_t index, bt_field *field)
{
	const struct payload_value *value = &values[index];
	uint64_t number = 0;

	if (value->type == VALUE_UNSIGNED || value->type == VALUE_HEXADECIMAL ||
	    value->type == VALUE_BYTE || value->type == VALUE_UNSIGNED_LABEL)
		bt_field_integer_unsigned_set_value(field, value->integer);
	else if (value->type == VALUE_SIGNED || value->type == VALUE_SIGNED_LABEL)
		bt_field_integer_signed_set_value(field, (int64_t) value->integer);
	else if (value->type == VALUE_REAL)
		bt_field_real_double_precision_set_value(field, value->real);
	else if (value->type == VALUE_TEXT)
		bt_field_string_set_value(field, value->text);
	else if (value->type == VALUE_ARRAY)
		MADE(!bt_field_array_dynamic_set_length(field, value->count));
	for (size_t i = index + 1; i < value->end; i = values[i].end, number++)
		fill_at(values, i,
			value->type == VALUE_ARRAY
				? bt_field_array_borrow_element_field_by_index(field, number)
				: member_at(field, number));
}
/* NOLINTEND(misc-no-recursion) */

bt_field_class *payload_tree_class(const struct payload_tree *tree, bt_trace_class *trace_class,
				   uint64_t protocol)
{
	return class_at(tree->values.items, 0, trace_class, protocol, NULL);
}

void payload_tree_fill(const struct payload_tree *tree, bt_field *field)
{
	fill_at(tree->values.items, 0, field);
}
