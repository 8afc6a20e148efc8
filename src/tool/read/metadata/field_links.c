/* SPDX-License-Identifier: MIT */
#include "tool/read/metadata/field_links.h"

struct linker {
	struct trace_class *trace;
	enum field_scope scope;
	const char **clock;
	struct field_class *open[MAX_NESTING + 1]; /* from the root to the field at hand */
	unsigned depth;
	unsigned source_count;
};

static void object(struct linker *linker, const char *what, const struct field_class *field)
{
	trace_class_object(linker->trace, METADATA_FOREIGN, "%s, in the field '%s'", what,
			   field->name);
}

/* Among the members that come before the one given, or among all if that is NULL. */
static struct field_class *find_earlier(struct field_class *structure, const char *name,
					const struct field_class *end)
{
	if (structure->type != FIELD_STRUCTURE)
		return NULL;
	for (struct field_class *member = structure->children; member != end;
	     member = member->next) {
		if (member->name == name)
			return member;
	}
	return NULL;
}

/* Only to a field that has certainly been decoded by the time the one at hand is. */
static struct field_class *follow(const struct linker *linker, const struct field_class *field)
{
	const struct path_step *step = field->path;
	struct field_class *const *open = linker->open, *found = NULL;

	if (field->origin == SCOPE_NEAREST) {
		for (unsigned i = linker->depth; !found && i-- > 0;)
			found = find_earlier(open[i], step->name, open[i + 1]);
	} else if (field->origin == linker->scope) {
		for (unsigned i = 0; !found && i < linker->depth; i++) {
			if (open[i]->type != FIELD_STRUCTURE)
				continue;
			found = find_earlier(open[i], step->name, open[i + 1]);
			if (!found && (open[i + 1]->name != step->name || !(step = step->next)))
				return NULL;
		}
	}
	while (found && (step = step->next))
		found = find_earlier(found, step->name, NULL);
	return found;
}

static void link_source(struct linker *linker, struct field_class *field)
{
	struct field_class *source = follow(linker, field);

	if (!source || source->type != FIELD_INTEGER ||
	    (source->is_signed && field->type == FIELD_ARRAY)) {
		object(linker, "a length or selector that is no earlier integer of its scope",
		       field);
		return;
	}
	field->source = source;
	source->source_number = source->source_number ?: ++linker->source_count;
	if (linker->source_count > MAX_SOURCES)
		object(linker, "very many lengths and selectors", field);
}

/* CTF 1.8 selects the option that is named as the selector's label is. */
static void match_options(struct linker *linker, struct field_class *variant)
{
	struct value_range **end = &variant->ranges;

	for (const struct value_range *range = variant->source->ranges;
	     range && !linker->trace->verdict; range = range->next) {
		struct value_range *choice = trace_class_allocate(linker->trace, sizeof(*choice));
		const struct field_class *option = variant->children;

		while (option && option->name != range->label)
			option = option->next;
		if (!option)
			continue;
		*choice = (struct value_range){ range->low, range->high, .option = option };
		*end = choice;
		end = &choice->next;
	}
	if (!variant->ranges)
		object(linker, "a variant that nothing selects", variant);
}

static void complete_number(struct linker *linker, struct field_class *field)
{
	field->order = field->order ?: linker->trace->order;
	if (!field->order || !field->bits || field->bits > 64 ||
	    (field->type == FIELD_REAL && field->bits != 32 && field->bits != 64))
		object(linker, "a number of an odd size, or of no byte order", field);
	if (!field->clock)
		return;
	if (!linker->clock || (*linker->clock && *linker->clock != field->clock))
		object(linker, "a time where LTTng has none", field);
	else
		*linker->clock = field->clock;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is checked. */
static void link_field(struct linker *linker, struct field_class *field)
{
	if (!trace_class_may_nest(linker->trace, linker->depth))
		return;
	linker->open[linker->depth] = field;
	if (!field->alignment || field->alignment > MAX_ALIGNMENT_BITS ||
	    field->alignment & (field->alignment - 1))
		object(linker, "an odd alignment", field);
	if (field->type == FIELD_INTEGER || field->type == FIELD_REAL)
		complete_number(linker, field);
	if (field->path)
		link_source(linker, field);
	if (field->type == FIELD_VARIANT && !field->source)
		object(linker, "a variant with no selector", field);
	else if (field->type == FIELD_VARIANT && !field->ranges)
		match_options(linker, field);
	linker->depth++;
	for (struct field_class *child = field->children; child; child = child->next) {
		link_field(linker, child);
		if (field->type != FIELD_VARIANT && child->alignment > field->alignment)
			field->alignment = child->alignment;
	}
	linker->depth--;
}

void field_links_make(struct trace_class *trace, struct field_class *root, enum field_scope scope,
		      const char **clock)
{
	struct linker linker = { .trace = trace, .scope = scope, .clock = clock };

	if (!root)
		return;
	if (root->type != FIELD_STRUCTURE)
		trace_class_object(trace, METADATA_FOREIGN, "a scope that is no structure");
	link_field(&linker, root);
	if (linker.source_count > trace->source_count)
		trace->source_count = linker.source_count;
}
