/* SPDX-License-Identifier: MIT */
#include "tool/read/ctf/payload.h"

#include "tool/read/ctf/library_versions.h"
#include "tool/read/decode/field_text.h"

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
	struct integer_form form = {
		bt_field_class_integer_get_field_value_range(class), is_signed,
		bt_field_class_integer_get_preferred_display_base(class) ==
			BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL
	};

	if (type == BT_FIELD_CLASS_TYPE_SIGNED_ENUMERATION)
		bt_field_enumeration_signed_get_mapping_labels(field, &labels, &label_count);
	else if (type == BT_FIELD_CLASS_TYPE_UNSIGNED_ENUMERATION)
		bt_field_enumeration_unsigned_get_mapping_labels(field, &labels, &label_count);
	if (label_count)
		field_text_label(visitor, name, labels[0], value, is_signed);
	else
		field_text_integer(visitor, name, value, form);
}

static void visit_bytes(struct plain_value bytes, const char *name, struct field_visitor *visitor)
{
	visitor->open(visitor, name, true);
	for (uint64_t i = 0; i < bytes.number; i++)
		field_text_integer(visitor, NULL, ((const uint8_t *) bytes.data)[i],
				   (struct integer_form){ .bits = 8, .is_hexadecimal = true });
	visitor->close(visitor, true);
}

static void visit_members(const bt_field *structure, enum field_set set,
			  struct field_visitor *visitor)
{
	const bt_field_class *class = bt_field_borrow_class_const(structure);

	for (uint64_t i = 0; i < bt_field_class_structure_get_member_count(class); i++) {
		const char *name = bt_field_class_structure_member_get_name(
			bt_field_class_structure_borrow_member_by_index_const(class, i));

		if (!field_text_is_hidden(visitor, set, name))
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
	} else if (type == BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL) {
		field_text_real(visitor, name, bt_field_real_double_precision_get_value(field),
				true);
	} else if (type == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL) {
		field_text_real(visitor, name, bt_field_real_single_precision_get_value(field),
				false);
	} else if (is_blob(bt_field_borrow_class_const(field))) {
		visit_bytes(blob_bytes(field), name, visitor);
	} else if (type == BT_FIELD_CLASS_TYPE_STRING) {
		visitor->text(visitor, name, string_text(field));
	} else if (type == BT_FIELD_CLASS_TYPE_STRUCTURE) {
		visitor->open(visitor, name, false);
		visit_members(field, FIELDS_OF_PAYLOAD, visitor);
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

static void visit_cpu(const bt_event *event, struct field_visitor *visitor)
{
	const bt_stream_class *class =
		bt_stream_borrow_class_const(bt_event_borrow_stream_const(event));
	const bt_field *context =
		bt_stream_class_supports_packets(class)
			? bt_packet_borrow_context_field_const(bt_event_borrow_packet_const(event))
			: NULL;
	const bt_field *cpu =
		context ? bt_field_structure_borrow_member_field_by_name_const(context, CPU_FIELD)
			: NULL;

	if (cpu &&
	    bt_field_class_type_is(bt_field_get_class_type(cpu), BT_FIELD_CLASS_TYPE_INTEGER))
		visit_field(cpu, CPU_FIELD, visitor);
}

void fields_visit(const struct event *event, enum field_set set, struct field_visitor *visitor)
{
	const bt_field *structure =
		set == FIELDS_OF_PAYLOAD
			? bt_event_borrow_payload_field_const(event->fields)
			: bt_event_borrow_common_context_field_const(event->fields);

	if (set == FIELDS_OF_CONTEXT)
		visit_cpu(event->fields, visitor);
	if (structure)
		visit_members(structure, set, visitor);
}
