/* SPDX-License-Identifier: MIT */
#include "tool/read/ctf/plain_values.h"

#include "tool/read/ctf/library_versions.h"
#include "tool/read/ctf/payload.h"

void value_storage_deinit(struct value_storage *storage)
{
	vector_deinit(&storage->stacks);
	for (int role = 0; role < ROLE_LIMIT; role++)
		free(storage->arrays[role]);
}

static bool has_type(const bt_field_class *class, bt_field_class_type type)
{
	return bt_field_class_type_is(bt_field_class_get_type(class), type);
}

static enum member_type type_of_member(const bt_field_class *class)
{
	if (has_type(class, BT_FIELD_CLASS_TYPE_INTEGER))
		return MEMBER_INTEGER;
	if (has_type(class, BT_FIELD_CLASS_TYPE_STRING))
		return MEMBER_TEXT;
	if (has_type(class, BT_FIELD_CLASS_TYPE_VARIANT))
		return MEMBER_VARIANT;
	if (is_blob(class))
		return MEMBER_BYTES;
	if (!has_type(class, BT_FIELD_CLASS_TYPE_ARRAY))
		return MEMBER_OTHER;
	class = bt_field_class_array_borrow_element_field_class_const(class);
	if (!has_type(class, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
		return MEMBER_OTHER;
	return bt_field_class_integer_get_field_value_range(class) == 8 ? MEMBER_BYTES
									: MEMBER_NUMBERS;
}

static const member_list *list_members(const bt_field_class *structure, member_list *list)
{
	uint64_t count = structure ? bt_field_class_structure_get_member_count(structure) : 0;

	list->count = 0;
	for (uint64_t i = 0; i < count; i++) {
		const bt_field_class_structure_member *member =
			bt_field_class_structure_borrow_member_by_index_const(structure, i);
		const bt_field_class *class =
			bt_field_class_structure_member_borrow_field_class_const(member);

		vector_push(list, (struct member){ bt_field_class_structure_member_get_name(member),
						   type_of_member(class) });
	}
	return list;
}

static const char *environment_text(const bt_trace *trace, const char *name)
{
	const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const(trace, name);

	return value && bt_value_is_string(value) ? bt_value_string_get(value) : NULL;
}

struct channel_layout *plain_channel_create(const bt_stream *stream)
{
	const bt_stream_class *class = bt_stream_borrow_class_const(stream);
	const bt_trace *trace = bt_stream_borrow_trace_const(stream);
	const bt_value *pid = bt_trace_borrow_environment_entry_value_by_name_const(trace, "vpid");
	member_list members = { 0 };
	struct channel_layout *channel = channel_layout_create(list_members(
		bt_stream_class_borrow_event_common_context_field_class_const(class), &members));

	channel_layout_set_origin(
		channel, environment_text(trace, "hostname"), environment_text(trace, "domain"),
		environment_text(trace, "procname"),
		pid && bt_value_is_signed_integer(pid) ? bt_value_integer_signed_get(pid) : 0);
	channel->trace = trace;
	for (uint64_t i = 0; i < bt_stream_class_get_event_class_count(class); i++) {
		const bt_event_class *event =
			bt_stream_class_borrow_event_class_by_index_const(class, i);

		list_members(bt_event_class_borrow_payload_field_class_const(event), &members);
		channel_layout_add_event(channel, bt_event_class_get_id(event),
					 bt_event_class_get_name(event), &members);
	}
	vector_deinit(&members);
	return channel;
}

static struct plain_value take_array(const bt_field *array, bool has_bytes, void **room)
{
	uint64_t length = bt_field_array_get_length(array);

	*room = xreallocarray(*room, length + 1, has_bytes ? 1 : sizeof(uint64_t));
	for (uint64_t i = 0; i < length; i++) {
		uint64_t item = bt_field_integer_unsigned_get_value(
			bt_field_array_borrow_element_field_by_index_const(array, i));

		if (has_bytes)
			((uint8_t *) *room)[i] = item;
		else
			((uint64_t *) *room)[i] = item;
	}
	return (struct plain_value){ length, *room };
}

static struct plain_value take_value(const bt_field *field, enum member_type type, void **room)
{
	if (type == MEMBER_TEXT)
		return (struct plain_value){ bt_field_string_get_length(field),
					     string_text(field) };
	if (is_blob(bt_field_borrow_class_const(field)))
		return blob_bytes(field);
	if (type != MEMBER_INTEGER)
		return take_array(field, type == MEMBER_BYTES, room);
	if (has_type(bt_field_borrow_class_const(field), BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
		return (struct plain_value){ bt_field_integer_signed_get_value(field), NULL };
	return (struct plain_value){ bt_field_integer_unsigned_get_value(field), NULL };
}

static struct stack_value take_stack(const bt_field *variant)
{
	const bt_field *value = bt_field_variant_borrow_selected_option_field_const(variant);
	bt_field_class_type type = bt_field_get_class_type(value);

	if (type == BT_FIELD_CLASS_TYPE_STRING)
		return (struct stack_value){ STACK_VALUE_TEXT,
					     take_value(value, MEMBER_TEXT, NULL) };
	if (type == BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER)
		return (struct stack_value){ STACK_VALUE_ID,
					     take_value(value, MEMBER_INTEGER, NULL) };
	return (struct stack_value){ STACK_VALUE_NONE };
}

void plain_values_take(struct source_event *plain, const bt_event *event,
		       struct value_storage *storage)
{
	const struct channel_layout *channel = plain->channel;
	uint64_t id = bt_event_class_get_id(bt_event_borrow_class_const(event));
	const bt_field *contexts = bt_event_borrow_common_context_field_const(event);
	const bt_field *payload = bt_event_borrow_payload_field_const(event);

	plain->layout = &channel->events.items[hash_map_get(&channel->events_by_id, id) - 1];
	plain->visit_fields = fields_visit;
	plain->fields = event;
	for (uint64_t roles = plain->layout->roles; roles; roles &= roles - 1) {
		enum role role = __builtin_ctzll(roles);
		bool is_context = channel_has(channel, role);
		const bt_field *field = bt_field_structure_borrow_member_field_by_index_const(
			is_context ? contexts : payload,
			is_context ? channel->members[role] : plain->layout->members[role]);
		struct plain_value value =
			take_value(field, role_type(role), &storage->arrays[role]);
		union source_word *words = &storage->words[plain->layout->places[role]];

		words[0].number = value.number;
		if (value.data)
			words[1].data = value.data;
	}
	storage->stacks.count = 0;
	vector_for_each(context, &channel->stacks)
		vector_push(&storage->stacks,
			    take_stack(bt_field_structure_borrow_member_field_by_index_const(
				    contexts, context->index)));
	plain->words = storage->words;
	plain->stacks = storage->stacks.items;
}
