#include "tool/ctf/payload.h"

#include <babeltrace2/babeltrace.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void visit_field(const bt_field *field, const char *name, struct field_visitor *visitor);

static void visit_integer(const bt_field *field, bt_field_class_type type, const char *name,
			  struct field_visitor *visitor)
{
	const bt_field_class *class = bt_field_borrow_class_const(field);
	bool is_signed = bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER);
	uint64_t value = is_signed ? (uint64_t) bt_field_integer_signed_get_value(field)
				   : bt_field_integer_unsigned_get_value(field);
	bt_field_class_enumeration_mapping_label_array labels = NULL;
	uint64_t label_count = 0;
	char text[32];

	if (type == BT_FIELD_CLASS_TYPE_SIGNED_ENUMERATION)
		bt_field_enumeration_signed_get_mapping_labels(field, &labels, &label_count);
	else if (type == BT_FIELD_CLASS_TYPE_UNSIGNED_ENUMERATION)
		bt_field_enumeration_unsigned_get_mapping_labels(field, &labels, &label_count);
	if (label_count) {
		visitor->text(visitor, name, labels[0]);
	} else if (bt_field_class_integer_get_preferred_display_base(class) ==
		   BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL) {
		value &= UINT64_MAX >> (64 - bt_field_class_integer_get_field_value_range(class));
		snprintf(text, sizeof(text), "0x%" PRIx64, value);
		visitor->word(visitor, name, text);
	} else {
		snprintf(text, sizeof(text), is_signed ? "%" PRId64 : "%" PRIu64, value);
		visitor->number(visitor, name, text);
	}
}

/* With as few digits as give the same number back. */
static void visit_real(const bt_field *field, bool is_double, const char *name,
		       struct field_visitor *visitor)
{
	double value = is_double ? bt_field_real_double_precision_get_value(field)
				 : bt_field_real_single_precision_get_value(field);
	char text[32];

	for (int digits = 6; digits <= 17; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, value);
		if ((is_double ? strtod(text, NULL) : strtof(text, NULL)) == value)
			break;
	}
	(isfinite(value) ? visitor->number : visitor->word)(visitor, name, text);
}

static void visit_members(const bt_field *structure, struct field_visitor *visitor)
{
	const bt_field_class *class = bt_field_borrow_class_const(structure);

	for (uint64_t i = 0; i < bt_field_class_structure_get_member_count(class); i++) {
		const char *name = bt_field_class_structure_member_get_name(
			bt_field_class_structure_borrow_member_by_index_const(class, i));

		/* LTTng adds "_NAME_length" before each sequence. */
		if (fnmatch("_*_length", name, 0) != 0)
			visit_field(
				bt_field_structure_borrow_member_field_by_index_const(structure, i),
				name, visitor);
	}
}

static void visit_field(const bt_field *field, const char *name, struct field_visitor *visitor)
{
	bt_field_class_type type = bt_field_get_class_type(field);

	if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_INTEGER)) {
		visit_integer(field, type, name, visitor);
	} else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_REAL)) {
		visit_real(field, type == BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL, name, visitor);
	} else if (type == BT_FIELD_CLASS_TYPE_STRING) {
		visitor->text(visitor, name, bt_field_string_get_value(field));
	} else if (type == BT_FIELD_CLASS_TYPE_STRUCTURE) {
		visitor->open(visitor, name, false);
		visit_members(field, visitor);
		visitor->close(visitor, false);
	} else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ARRAY)) {
		visitor->open(visitor, name, true);
		for (uint64_t i = 0; i < bt_field_array_get_length(field); i++)
			visit_field(bt_field_array_borrow_element_field_by_index_const(field, i),
				    NULL, visitor);
		visitor->close(visitor, true);
	} else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT)) {
		visit_field(bt_field_variant_borrow_selected_option_field_const(field), name,
			    visitor);
	} else {
		visitor->word(visitor, name, "?");
	}
}

void fields_visit(const struct event *event, struct field_visitor *visitor)
{
	if (event->fields)
		visit_members(event->fields, visitor);
}
