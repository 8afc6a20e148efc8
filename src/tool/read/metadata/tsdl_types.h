/* SPDX-License-Identifier: MIT */
/* Parses the types of TSDL, as far as LTTng's tracers use them. */
#ifndef TOOL_READ_METADATA_TSDL_TYPES_H
#define TOOL_READ_METADATA_TSDL_TYPES_H

#include "tool/read/metadata/tsdl_tokens.h"

struct tsdl_parser {
	struct trace_class *trace;
	struct token_reader tokens;
	VECTOR(struct field_class *) aliases;
	struct hash_map aliases_by_name; /* from a name's number to the alias's index + 1 */
	unsigned depth;
};

/* "KEY = VALUE;" or "KEY := TYPE;" */
struct tsdl_attribute {
	struct token key, value;
	struct field_class *type; /* or NULL */
};

/* Takes the next attribute of a block. Returns false once it has taken the closing brace. */
bool tsdl_take_attribute(struct tsdl_parser *parser, struct tsdl_attribute *ret);

/*
 * These two return the attribute's value, and reject the metadata if the value has the wrong type.
 */
uint64_t tsdl_number(struct tsdl_parser *parser, const struct tsdl_attribute *attribute);
enum byte_order tsdl_byte_order(struct tsdl_parser *parser, const struct tsdl_attribute *attribute);
void tsdl_object_to(struct tsdl_parser *parser, const struct tsdl_attribute *attribute);

/* Takes a declaration such as "typealias TYPE := NAME" or "struct NAME {...}" */
void tsdl_take_alias(struct tsdl_parser *parser);

#endif
