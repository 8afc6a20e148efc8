/* SPDX-License-Identifier: MIT */
#include "tool/model/field.h"

#include <inttypes.h>
#include <string.h>

enum {
	LONGEST_NUMBER = 32
};

struct field_finder {
	struct field_visitor visitor;
	const char *name; /* or NULL for the first */
	struct field_value *value;
	unsigned depth; /* in arrays and structures */
	bool is_found, is_inside, needs_comma;
};

void field_value_deinit(struct field_value *value)
{
	vector_deinit(&value->text);
}

static void append(struct field_value *value, const char *text)
{
	size_t length = strlen(text);

	if (value->text.count + length >= value->text.capacity) {
		value->text.capacity = 2 * (value->text.count + length + 1);
		value->text.items = xreallocarray(value->text.items, value->text.capacity, 1);
	}
	memcpy(value->text.items + value->text.count, text, length + 1);
	value->text.count += length;
}

static const char *spell(const struct field_value *value, char room[LONGEST_NUMBER])
{
	if (value->type >= FIELD_IS_TEXT)
		return value->text.items;
	if (value->type == FIELD_IS_REAL)
		snprintf(room, LONGEST_NUMBER, "%.15g", value->real);
	else if (value->is_hexadecimal)
		snprintf(room, LONGEST_NUMBER, "0x%" PRIx64, value->integer);
	else
		snprintf(room, LONGEST_NUMBER, value->is_signed ? "%" PRId64 : "%" PRIu64,
			 value->integer);
	return room;
}

/* CTF 1.8 spells the context "$app.provider:name" as "_app_provider_name". */
static bool are_same_name(const char *a, const char *b)
{
	if (*a != '$' && *b != '$')
		return *a == *b && !strcmp(a, b);
	for (; *a && *b; a++, b++) {
		if (*a != *b && !(strchr("$.:_", *a) && strchr("$.:_", *b)))
			return false;
	}
	return *a == *b;
}

/* Returns the value to fill in, if this is the field that is looked for. */
static struct field_value *claim(struct field_visitor *visitor, const char *name,
				 enum field_value_type type)
{
	struct field_finder *finder = (struct field_finder *) visitor;

	if (finder->is_found || finder->depth ||
	    (finder->name && !are_same_name(name, finder->name)))
		return NULL;
	finder->is_found = true;
	finder->value->type = type;
	finder->value->text.count = 0;
	return finder->value;
}

static bool add_item(struct field_visitor *visitor, const char *text)
{
	struct field_finder *finder = (struct field_finder *) visitor;

	if (!finder->is_inside)
		return false;
	append(finder->value, finder->needs_comma ? ", " : "");
	append(finder->value, text);
	finder->needs_comma = true;
	return true;
}

static bool add_number(struct field_visitor *visitor, const struct field_value *item)
{
	char room[LONGEST_NUMBER];

	return ((struct field_finder *) visitor)->is_inside && add_item(visitor, spell(item, room));
}

static void find_integer(struct field_visitor *visitor, const char *name, uint64_t integer,
			 struct integer_form form)
{
	/* view shows a hexadecimal one as its bits. */
	struct field_value item = { .is_signed = form.is_signed && !form.is_hexadecimal,
				    .is_hexadecimal = form.is_hexadecimal,
				    .integer = form.is_hexadecimal
						       ? integer & UINT64_MAX >> (64 - form.bits)
						       : integer };
	struct field_value *value =
		add_number(visitor, &item) ? NULL : claim(visitor, name, FIELD_IS_INTEGER);

	if (value) {
		item.text = value->text;
		*value = item;
	}
}

static void find_real(struct field_visitor *visitor, const char *name, double real)
{
	struct field_value item = { .type = FIELD_IS_REAL, .real = real };
	struct field_value *value =
		add_number(visitor, &item) ? NULL : claim(visitor, name, FIELD_IS_REAL);

	if (value)
		value->real = real;
}

static struct field_value *take_text(struct field_visitor *visitor, const char *name,
				     const char *text, enum field_value_type type)
{
	struct field_value *value = add_item(visitor, text) ? NULL : claim(visitor, name, type);

	if (value)
		append(value, text);
	return value;
}

static void find_text(struct field_visitor *visitor, const char *name, const char *text)
{
	take_text(visitor, name, text, FIELD_IS_TEXT);
}

static void find_label(struct field_visitor *visitor, const char *name, const char *label,
		       uint64_t integer, bool is_signed)
{
	struct field_value *value = take_text(visitor, name, label, FIELD_IS_LABEL);

	if (value) {
		value->integer = integer;
		value->is_signed = is_signed;
	}
}

static void enter_compound(struct field_visitor *visitor, const char *name, bool is_array)
{
	struct field_finder *finder = (struct field_finder *) visitor;

	finder->is_inside |= take_text(visitor, name, is_array ? "[" : "{", FIELD_IS_TEXT) != NULL;
	finder->needs_comma = false;
	finder->depth++;
}

static void leave_compound(struct field_visitor *visitor, bool is_array)
{
	struct field_finder *finder = (struct field_finder *) visitor;

	finder->needs_comma = false;
	add_item(visitor, is_array ? "]" : "}");
	finder->is_inside &= --finder->depth > 0;
}

static bool find_in(const struct event *event, enum field_set set, const char *name,
		    struct field_value *ret)
{
	struct field_finder finder = { .visitor = { .text = find_text,
						    .word = find_text,
						    .open = enter_compound,
						    .close = leave_compound,
						    .integer = find_integer,
						    .real = find_real,
						    .enumeration = find_label },
				       .name = name,
				       .value = ret };

	event->visit_fields(event, set, &finder.visitor);
	return finder.is_found;
}

bool event_find_field(const struct event *event, const char *name, struct field_value *ret)
{
	return find_in(event, FIELDS_OF_PAYLOAD, name, ret) ||
	       find_in(event, FIELDS_OF_CONTEXT, name, ret);
}

bool event_has_fields(const struct event *event, enum field_set set)
{
	struct field_value first = { 0 };
	bool has_any = find_in(event, set, NULL, &first);

	field_value_deinit(&first);
	return has_any;
}

uint64_t field_value_key(const struct field_value *value)
{
	if (value->type == FIELD_IS_TEXT)
		return hash_buffer(value->text.items, value->text.count, 0);
	return value->type == FIELD_IS_REAL ? hash_buffer(&value->real, sizeof(value->real), 0)
					    : value->integer;
}

uint32_t field_value_spell(const struct field_value *value, struct string_pool *pool)
{
	char room[LONGEST_NUMBER];

	return string_pool_add(pool, spell(value, room));
}
