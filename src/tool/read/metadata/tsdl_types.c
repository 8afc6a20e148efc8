/* SPDX-License-Identifier: MIT */
#include "tool/read/metadata/tsdl_types.h"

#include <string.h>

#include "tool/base/util/strings.h"

/* NOLINTBEGIN(misc-no-recursion): the depth is checked. */

enum {
	MAX_WORDS_OF_A_NAME = 4 /* "unsigned long long int" */
};

static struct field_class *take_type(struct tsdl_parser *parser, bool precedes_name);

bool tsdl_take_attribute(struct tsdl_parser *parser, struct tsdl_attribute *ret)
{
	struct token_reader *tokens = &parser->tokens;

	if (tokens_accept(tokens, "}"))
		return false;
	*ret = (struct tsdl_attribute){ tokens_expect_kind(tokens, TOKEN_WORD), .value.start = "" };
	if (tokens_accept(tokens, ":=")) {
		ret->type = take_type(parser, false);
	} else {
		tokens_expect(tokens, "=");
		ret->value = tokens_take(tokens);
	}
	/* LTTng leaves it out after a string's encoding. */
	if (!token_is(tokens->next, "}"))
		tokens_expect(tokens, ";");
	return !parser->trace->verdict;
}

void tsdl_object_to(struct tsdl_parser *parser, const struct tsdl_attribute *attribute)
{
	trace_class_object(parser->trace, METADATA_FOREIGN, "an unusual attribute '%.40s'",
			   token_text(parser->trace, attribute->key));
}

uint64_t tsdl_number(struct tsdl_parser *parser, const struct tsdl_attribute *attribute)
{
	if (token_is(attribute->value, "true"))
		return 1;
	if (attribute->value.kind != TOKEN_NUMBER && !token_is(attribute->value, "false"))
		tsdl_object_to(parser, attribute);
	return attribute->value.number;
}

enum byte_order tsdl_byte_order(struct tsdl_parser *parser, const struct tsdl_attribute *attribute)
{
	if (token_is(attribute->value, "le"))
		return ORDER_LITTLE;
	if (token_is(attribute->value, "be") || token_is(attribute->value, "network"))
		return ORDER_BIG;
	if (!token_is(attribute->value, "native"))
		tsdl_object_to(parser, attribute);
	return ORDER_OF_TRACE;
}

/* Too large a number stays too large. */
static unsigned narrow(uint64_t number)
{
	return number < UINT16_MAX ? number : UINT16_MAX;
}

/* The value is "clock.NAME.value". */
static const char *clock_of(struct tsdl_parser *parser, const struct tsdl_attribute *attribute)
{
	struct token name = attribute->value;

	if (name.kind != TOKEN_WORD || name.length <= strlen("clock..value")) {
		tsdl_object_to(parser, attribute);
		return NULL;
	}
	name.start += strlen("clock.");
	name.length -= strlen("clock..value");
	return token_text(parser->trace, name);
}

static void set_attribute(struct tsdl_parser *parser, struct field_class *field,
			  const struct tsdl_attribute *attribute)
{
	struct token key = attribute->key;

	if (token_is(key, "size") || token_is(key, "exp_dig") || token_is(key, "mant_dig"))
		field->bits = narrow(field->bits + narrow(tsdl_number(parser, attribute)));
	else if (token_is(key, "align"))
		field->alignment = narrow(tsdl_number(parser, attribute));
	else if (token_is(key, "signed"))
		field->is_signed = tsdl_number(parser, attribute);
	else if (token_is(key, "base")) /* LTTng writes 16, and babeltrace2 writes x. */
		field->is_hexadecimal =
			token_is(attribute->value, "x") || tsdl_number(parser, attribute) == 16;
	else if (token_is(key, "byte_order"))
		field->order = tsdl_byte_order(parser, attribute);
	else if (token_is(key, "encoding"))
		field->is_character = !token_is(attribute->value, "none");
	else if (token_is(key, "map"))
		field->clock = clock_of(parser, attribute);
	else
		tsdl_object_to(parser, attribute);
}

static struct field_class *take_number(struct tsdl_parser *parser, enum field_type type)
{
	struct field_class *field = trace_class_add_field(parser->trace, type);
	struct tsdl_attribute attribute;

	field->alignment = 0;
	tokens_expect(&parser->tokens, "{");
	while (tsdl_take_attribute(parser, &attribute))
		set_attribute(parser, field, &attribute);
	field->alignment = field->alignment ?: field->bits % 8 ? 1 : 8;
	field->is_character &= type == FIELD_INTEGER;
	return field;
}

static struct field_class *take_string(struct tsdl_parser *parser)
{
	struct tsdl_attribute encoding;

	if (tokens_accept(&parser->tokens, "{")) {
		while (tsdl_take_attribute(parser, &encoding))
			continue;
	}
	return trace_class_add_field(parser->trace, FIELD_STRING);
}

static struct field_class *take_enumeration(struct tsdl_parser *parser)
{
	struct token_reader *tokens = &parser->tokens;
	struct field_class *field;
	struct value_range **end;
	uint64_t following = 0;

	tokens_expect(tokens, ":");
	field = take_type(parser, false);
	if (field->type != FIELD_INTEGER)
		tokens_object(tokens);
	field->is_character = false;
	tokens_expect(tokens, "{");
	for (end = &field->ranges; !parser->trace->verdict && !tokens_accept(tokens, "}");) {
		struct value_range *range = trace_class_allocate(parser->trace, sizeof(*range));

		range->label = token_text(parser->trace, tokens_take(tokens));
		range->low = range->high = following;
		if (tokens_accept(tokens, "="))
			range->low = range->high = tokens_expect_kind(tokens, TOKEN_NUMBER).number;
		if (tokens_accept(tokens, "..."))
			range->high = tokens_expect_kind(tokens, TOKEN_NUMBER).number;
		if (!token_is(tokens->next, "}"))
			tokens_expect(tokens, ",");
		following = range->high + 1;
		*end = range;
		end = &range->next;
	}
	return field;
}

/* One underscore in front only keeps a name apart from the keywords. */
static const char *name_of_member(struct tsdl_parser *parser, const char *spelling)
{
	return string_pool_intern(&parser->trace->strings, spelling + (*spelling == '_'));
}

static void take_path(struct tsdl_parser *parser, struct field_class *field)
{
	static const char *const origins[SCOPE_LIMIT] = {
		[SCOPE_NEAREST] = "",
		[SCOPE_PACKET_HEADER] = "trace.packet.header.",
		[SCOPE_PACKET_CONTEXT] = "stream.packet.context.",
		[SCOPE_EVENT_HEADER] = "stream.event.header.",
		[SCOPE_EVENT_CONTEXT] = "stream.event.context.",
		[SCOPE_PAYLOAD] = "event.fields.",
	};
	struct token word = tokens_expect_kind(&parser->tokens, TOKEN_WORD);
	char *text = xstrndup(word.start, word.length), *rest;
	struct path_step **end = &field->path;

	for (field->origin = SCOPE_PAYLOAD; !string_starts_with(text, origins[field->origin]);)
		field->origin--;
	for (rest = text + strlen(origins[field->origin]); rest && !parser->trace->verdict;
	     end = &(*end)->next) {
		*end = trace_class_allocate(parser->trace, sizeof(**end));
		(*end)->name = name_of_member(parser, strsep(&rest, "."));
	}
	free(text);
}

/* The first pair of brackets is the outermost array. */
static struct field_class *take_brackets(struct tsdl_parser *parser, struct field_class *element)
{
	struct field_class *outermost, **place = &outermost;

	while (tokens_accept(&parser->tokens, "[")) {
		*place = trace_class_add_field(parser->trace, FIELD_ARRAY);
		if (parser->tokens.next.kind == TOKEN_NUMBER)
			(*place)->length = tokens_take(&parser->tokens).number;
		else
			take_path(parser, *place);
		tokens_expect(&parser->tokens, "]");
		place = &(*place)->children;
	}
	*place = element;
	return outermost;
}

static void take_members(struct tsdl_parser *parser, struct field_class *field)
{
	struct field_class **end = &field->children;

	tokens_expect(&parser->tokens, "{");
	for (size_t count = 1; !tokens_accept(&parser->tokens, "}") &&
			       trace_class_may_have_members(parser->trace, count);
	     count++) {
		struct field_class *type = take_type(parser, true);
		const char *name =
			token_text(parser->trace, tokens_expect_kind(&parser->tokens, TOKEN_WORD));

		*end = take_brackets(parser, type);
		/* An option is matched with a label as it is spelt. */
		(*end)->name = field->type == FIELD_VARIANT ? name : name_of_member(parser, name);
		end = &(*end)->next;
		tokens_expect(&parser->tokens, ";");
	}
}

static struct field_class *take_structure(struct tsdl_parser *parser)
{
	struct field_class *field = trace_class_add_field(parser->trace, FIELD_STRUCTURE);

	take_members(parser, field);
	if (tokens_accept(&parser->tokens, "align")) {
		tokens_expect(&parser->tokens, "(");
		field->alignment = narrow(tokens_expect_kind(&parser->tokens, TOKEN_NUMBER).number);
		tokens_expect(&parser->tokens, ")");
	}
	return field;
}

static struct field_class *take_variant(struct tsdl_parser *parser)
{
	struct field_class *field = trace_class_add_field(parser->trace, FIELD_VARIANT);

	tokens_expect(&parser->tokens, "<");
	take_path(parser, field);
	tokens_expect(&parser->tokens, ">");
	take_members(parser, field);
	return field;
}

/* The words of an alias, as their number in the strings. */
static uint32_t take_alias_name(struct tsdl_parser *parser, bool precedes_name)
{
	struct token_reader *tokens = &parser->tokens;
	char *name = xstrdup("");
	uint32_t number;

	for (int i = 0; i < MAX_WORDS_OF_A_NAME && tokens->next.kind == TOKEN_WORD &&
			(!precedes_name || tokens_after_next(tokens).kind == TOKEN_WORD);
	     i++) {
		char *longer =
			xformat("%s %s", name, token_text(parser->trace, tokens_take(tokens)));

		free(name);
		name = longer;
	}
	number = string_pool_add(&parser->trace->strings, name);
	free(name);
	return number;
}

/* Each use of an alias is linked in its own place, so it needs fields of its own. */
static struct field_class *copy_field(struct trace_class *trace, const struct field_class *original,
				      unsigned depth)
{
	struct field_class *field = trace_class_add_field(trace, FIELD_STRUCTURE), **end;

	if (!trace_class_may_nest(trace, depth))
		return field;
	*field = *original;
	end = &field->children;
	for (const struct field_class *child = original->children; child; child = child->next) {
		*end = copy_field(trace, child, depth + 1);
		end = &(*end)->next;
	}
	return field;
}

static struct field_class *take_aliased(struct tsdl_parser *parser, bool precedes_name)
{
	uint32_t number =
		hash_map_get(&parser->aliases_by_name, take_alias_name(parser, precedes_name));

	if (number)
		return copy_field(parser->trace, parser->aliases.items[number - 1], 0);
	tokens_object(&parser->tokens);
	return trace_class_add_field(parser->trace, FIELD_STRUCTURE);
}

static struct field_class *take_type(struct tsdl_parser *parser, bool precedes_name)
{
	struct token_reader *tokens = &parser->tokens;
	struct field_class *field;

	if (!trace_class_may_nest(parser->trace, parser->depth))
		return trace_class_add_field(parser->trace, FIELD_STRUCTURE);
	parser->depth++;
	if (tokens_accept(tokens, "integer"))
		field = take_number(parser, FIELD_INTEGER);
	else if (tokens_accept(tokens, "floating_point"))
		field = take_number(parser, FIELD_REAL);
	else if (tokens_accept(tokens, "string"))
		field = take_string(parser);
	else if (tokens_accept(tokens, "enum"))
		field = take_enumeration(parser);
	else if (tokens_accept(tokens, "variant"))
		field = take_variant(parser);
	else if (token_is(tokens_after_next(tokens), "{") && tokens_accept(tokens, "struct"))
		field = take_structure(parser);
	else
		field = take_aliased(parser, precedes_name);
	parser->depth--;
	return field;
}

/* NOLINTEND(misc-no-recursion) */

void tsdl_take_alias(struct tsdl_parser *parser)
{
	struct field_class *field;
	uint32_t name;

	if (tokens_accept(&parser->tokens, "typealias")) {
		field = take_type(parser, false);
		tokens_expect(&parser->tokens, ":=");
		name = take_alias_name(parser, false);
	} else {
		name = take_alias_name(parser, false);
		field = take_structure(parser);
	}
	vector_push(&parser->aliases, field);
	*hash_map_slot(&parser->aliases_by_name, name) = parser->aliases.count;
}
