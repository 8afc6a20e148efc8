/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/payload_walk.h"

#include "tool/read/decode/field_text.h"

/* NOLINTBEGIN(misc-no-recursion): a trace's class has a bounded depth. */

struct payload_walker {
	const uint8_t *bytes;
	uint64_t bit;
	uint64_t *sources; /* by source number; each is written before it is read */
	enum field_set set;
};

/* With no visitor, it only steps over the field. */
static void walk_field(struct payload_walker *walker, const struct field_class *field,
		       const char *name, struct field_visitor *visitor);

static const struct value_range *find_range(const struct value_range *range, uint64_t value)
{
	while (range && !value_range_holds(range, value))
		range = range->next;
	return range;
}

static void align_to(struct payload_walker *walker, const struct field_class *field)
{
	walker->bit = (walker->bit + field->alignment - 1) & -(uint64_t) field->alignment;
}

static void walk_number(struct payload_walker *walker, const struct field_class *field,
			const char *name, struct field_visitor *visitor)
{
	struct integer_load load = integer_load_of(field, walker->bit % 8);
	uint64_t value = integer_load_from(&load, walker->bytes + walker->bit / 8);
	const struct value_range *range = visitor ? find_range(field->ranges, value) : NULL;
	union {
		uint64_t word;
		double real;
	} wide = { value };
	union {
		uint32_t word;
		float real;
	} narrow = { value };

	walker->bit += field->bits;
	walker->sources[field->source_number] = value;
	if (!visitor)
		return;
	if (field->type == FIELD_REAL)
		field_text_real(visitor, name, field->bits == 64 ? wide.real : narrow.real,
				field->bits == 64);
	else if (range)
		field_text_label(visitor, name, range->label, value, field->is_signed);
	else
		field_text_integer(visitor, name, value,
				   (struct integer_form){ field->bits, field->is_signed,
							  field->is_hexadecimal });
}

static void walk_text(struct payload_walker *walker, size_t size, const char *name,
		      struct field_visitor *visitor)
{
	const char *text = (const char *) walker->bytes + walker->bit / 8;
	char *copy = visitor && !memchr(text, '\0', size) ? xstrndup(text, size) : NULL;

	walker->bit += 8 * (uint64_t) size;
	if (visitor)
		visitor->text(visitor, name, copy ?: text);
	free(copy);
}

static void walk_members(struct payload_walker *walker, const struct field_class *structure,
			 struct field_visitor *visitor)
{
	for (const struct field_class *member = structure->children; member; member = member->next)
		walk_field(walker, member, member->name,
			   !visitor || field_text_is_hidden(visitor, walker->set, member->name)
				   ? NULL
				   : visitor);
}

static void walk_field(struct payload_walker *walker, const struct field_class *field,
		       const char *name, struct field_visitor *visitor)
{
	uint64_t given =
		field->source ? walker->sources[field->source->source_number] : field->length;
	bool is_array = field->type == FIELD_ARRAY;

	align_to(walker, field);
	if (field->type == FIELD_INTEGER || field->type == FIELD_REAL) {
		walk_number(walker, field, name, visitor);
	} else if (field->type == FIELD_STRING) {
		walk_text(walker, strlen((const char *) walker->bytes + walker->bit / 8) + 1, name,
			  visitor);
	} else if (field_is_text_array(field)) {
		walk_text(walker, given, name, visitor);
	} else if (field->type == FIELD_VARIANT) {
		/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): decoding found the option */
		walk_field(walker, find_range(field->ranges, given)->option, name, visitor);
	} else {
		if (visitor)
			visitor->open(visitor, name, is_array);
		if (!is_array)
			walk_members(walker, field, visitor);
		for (uint64_t i = 0; is_array && i < given; i++)
			walk_field(walker, field->children, NULL, visitor);
		if (visitor)
			visitor->close(visitor, is_array);
	}
}

/* NOLINTEND(misc-no-recursion) */

static void walk_scope(struct payload_walker *walker, const struct field_class *scope,
		       struct field_visitor *visitor)
{
	if (!scope)
		return;
	align_to(walker, scope);
	walk_members(walker, scope, visitor);
}

void payload_walk(const struct event *event, enum field_set set, struct field_visitor *visitor)
{
	const struct decoded_payload *decoded = event->fields;
	const struct channel_plan *channel = decoded->channel;
	uint64_t sources[MAX_SOURCES + 1];
	struct payload_walker walker = { decoded->bytes, 8 * (uint64_t) decoded->event->position,
					 sources, set };

	if (set == FIELDS_OF_CONTEXT && channel->meanings >> MEANS_CPU & 1)
		field_text_integer(visitor, CPU_FIELD, decoded->cpu,
				   (struct integer_form){ .bits = 64 });
	walk_scope(&walker, channel->class->event_header, NULL);
	walk_scope(&walker, channel->class->event_context,
		   set == FIELDS_OF_PAYLOAD ? NULL : visitor);
	if (set == FIELDS_OF_PAYLOAD)
		walk_scope(&walker, channel->events[decoded->event->event_index].payload, visitor);
}
